"""What we accept as a video. The limits are far above a clip's needs, so that no file stalls a run."""

MAX_BYTES = 4 * 10**9
MAX_SECONDS = 30 * 60
MAX_PIXELS = 8192 * 4320
# Decoders pad a picture before they apply this, and `probe` names the size of one that is slightly over.
MAX_DECODER_PIXELS = 2 * MAX_PIXELS

# Only containers that hold their own pictures: a playlist renamed .mp4 must not open other files or URLs.
INPUT_OPTIONS = {
    "format_whitelist": (
        "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,live_flv,ogg,mxf,dv,"
        "gif,apng,webp_anim,yuv4mpegpipe,ivf,nut,rm,wtv,swf,dhav,gxf,h264,hevc,m4v,obu"
    ),
    "protocol_whitelist": "file",
}
