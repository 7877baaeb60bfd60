from annotation.models.accounts import Credential, User
from annotation.models.campaigns import Campaign, Membership, Role, Summary
from annotation.models.captions import COUNTED, Basis, Caption, CaptionState, Revision, Status
from annotation.models.clips import Assignment, Clip, Lane, Report, StoredFile
from annotation.models.encrypted_records import EncryptedRecord
from annotation.models.erasures import Erasure
from annotation.models.invitations import Batch, CrowdLink, Entrance, Invitation
from annotation.models.jobs import Job
from annotation.models.log import LogEntry
from annotation.models.practice import PracticeClip, PracticeQuestion, PracticeRound
from annotation.models.publishing import CaptionImport
from annotation.models.review import Audit, Decision, DecisionSlice, ReviewLease
from annotation.models.statements import Period, StatementLine
from annotation.models.terms import Consent, ConsentText, PastGuidelines
from annotation.models.transfers import AllowedFolder, ReleaseCounter, Transfer, Upload

__all__ = [
    "COUNTED",
    "AllowedFolder",
    "Assignment",
    "Audit",
    "Basis",
    "Batch",
    "Campaign",
    "Caption",
    "CaptionImport",
    "CaptionState",
    "Clip",
    "Consent",
    "ConsentText",
    "Credential",
    "CrowdLink",
    "Decision",
    "DecisionSlice",
    "EncryptedRecord",
    "Entrance",
    "Erasure",
    "Invitation",
    "Job",
    "Lane",
    "LogEntry",
    "Membership",
    "PastGuidelines",
    "Period",
    "PracticeClip",
    "PracticeQuestion",
    "PracticeRound",
    "ReleaseCounter",
    "Report",
    "ReviewLease",
    "Revision",
    "Role",
    "StatementLine",
    "Status",
    "StoredFile",
    "Summary",
    "Transfer",
    "Upload",
    "User",
]
