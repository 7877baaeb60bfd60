"""Restoring a backup. The tables are replaced in one transaction, so a failure leaves them as they were."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotation.models import Campaign, Job, User
from annotation.models.erasures import Erasure
from annotation.services import log, schema
from annotation.services.backups import archive, tables
from annotation.services.backups.archive import Manifest
from annotation.services.backups.making import CLIP_FILE_PREFIXES, is_installation_empty, make_safety_backup
from annotation.services.caption_import import import_captions
from annotation.services.erasure import repeat_erasures
from annotation.services.locking import writing
from annotation.services.stored_files import FileRecord, load_records, read_digest, save_records, stored_names
from pipeline.atomic_files import write_atomically
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal


@dataclass(frozen=True)
class RestoreResult:
    manifest: Manifest
    safety_backup: Path | None  # of the data that was replaced
    erased_count: int  # members in the backup whom this installation had erased since


def restore_backup(path: Path, overwrite: bool = False, progress: Progress = silent) -> RestoreResult:
    try:
        with archive.unsealing(path, progress) as backup:
            manifest = archive.read_manifest(backup)
            schema.refuse_newer(str(path), manifest.migrations, MigrationLoader(None))
            # SQLite alters tables inside a transaction only if its checks were turned off before it began.
            with schema.migrating(), connection.constraint_checks_disabled(), writing():
                safety_backup = None
                if not is_installation_empty():
                    _validate_overwrite(path, manifest, overwrite)
                    safety_backup = make_safety_backup(progress)
                erased_count = _replace_contents(backup, manifest, progress)
            if settings.DOKODARE_SECRET_KEY_FILE and archive.SECRET_KEY in backup.namelist():
                with write_atomically(settings.DOKODARE_SECRET_KEY_FILE, private=True) as file:
                    file.write(backup.read(archive.SECRET_KEY))
            if safety_backup:
                _delete_replaced_files(backup)
    except OSError as error:
        raise Refusal(f"Could not restore {path}: {error}") from error
    _end_interrupted_work()
    log.record(None, None, "restored")
    return RestoreResult(manifest, safety_backup, erased_count)


def _validate_overwrite(path: Path, manifest: Manifest, overwrite: bool) -> None:
    campaigns, people = Campaign.objects.count(), User.objects.filter(is_superuser=False).count()
    contents = f"campaigns: {campaigns}, people: {people}"
    if campaigns and not manifest.rows["annotation.campaign"]:
        raise Refusal(
            f"{path} holds no campaign, so it cannot replace this installation ({contents}). Nothing was "
            "changed. The backup may have been made with a wrong DOKODARE_HOME."
        )
    if not overwrite:
        raise Refusal(
            f"This installation is not empty ({contents}), so nothing was changed. "
            "Restore into a new data folder or database, or add --overwrite to replace all of it."
        )


def _replace_contents(backup: ZipFile, manifest: Manifest, progress: Progress) -> int:
    """Call it in one transaction, so that no commit holds an erased name. Return the count erased again."""
    erasures = list(Erasure.objects.order_by("pk"))
    previous_records = load_records()
    tables_to_drop = connection.introspection.django_table_names(only_existing=True, include_views=False)
    with connection.schema_editor() as editor:
        for table in [*tables_to_drop, MigrationRecorder.Migration._meta.db_table]:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    _load_tables(backup, manifest, _create_tables(manifest.migrations), progress)
    _apply_later_migrations()
    _store_files(backup, previous_records, progress)
    return repeat_erasures(erasures)


def _create_tables(migrations: list[schema.Migration]) -> list[tables.Model]:
    """Create empty tables as the version that made the backup had them, and return that version's models."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    applied = [key for key in migrations if key in graph.nodes]
    ordered = dict.fromkeys(key for target in applied for key in graph.forwards_plan(target))
    state = executor.migrate([], plan=[(graph.nodes[key], False) for key in ordered])
    return tables.every_model(state.apps)


def _apply_later_migrations() -> None:
    def check_deferred_constraints(action: str, *arguments: object) -> None:
        # PostgreSQL refuses to alter a table whose rows have checks pending from an earlier migration.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_deferred_constraints)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _load_tables(backup: ZipFile, manifest: Manifest, models: list[tables.Model], progress: Progress) -> None:
    by_label, done = {model._meta.label_lower: model for model in models}, 0
    for label in manifest.rows:
        with backup.open(archive.table_name(label)) as file:
            for count in tables.load(by_label[label], file):
                progress("Restoring rows", done := done + count, sum(manifest.rows.values()))
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _store_files(backup: ZipFile, previous_records: dict[str, FileRecord], progress: Progress) -> None:
    """A sound video or filmstrip stays: it may have been repaired since, and the safety backup omits it."""
    restored_records, kept_records = load_records(), []
    members = [member for member in backup.infolist() if member.filename.startswith(archive.FILES)]
    damaged_names = archive.read_damaged_names(backup)
    for done, member in enumerate(members, 1):
        name = member.filename.removeprefix(archive.FILES)
        record, restored_record = previous_records.get(name), restored_records.get(name)
        # A backfilled record may describe a faulty conversion by version 0.1.0.
        is_outdated = (
            record and record.is_backfilled and restored_record and not restored_record.is_backfilled
        )
        if (
            record
            and name.startswith(CLIP_FILE_PREFIXES)
            and not is_outdated
            and read_digest(name) == record.digest
        ):
            kept_records.append(record)
        elif not (name in damaged_names and default_storage.exists(name)):
            with backup.open(member) as file:
                default_storage.save(name, File(file))
        progress("Restoring files", done, len(members))
    save_records(kept_records)


def _delete_replaced_files(backup: ZipFile) -> None:
    """Delete the uploads and downloads that no row refers to any more, since no erasure would find them."""
    restored_names = set(backup.namelist())
    for directory in ("uploads", "downloads"):
        for name in list(stored_names(directory)):
            if archive.FILES + name not in restored_names:
                default_storage.delete(name)


def _end_interrupted_work() -> None:
    """The processes that were at work when the backup was made are not here to finish."""
    with writing():
        Job.objects.update(leased_until=None)
    for campaign in Campaign.objects.filter(imports__published=False).distinct():
        import_captions(campaign, [])  # every import begins by discarding the unfinished ones
