"""How much is taken in. docs/inputs.md says what happens past each limit."""

LOG_FILES = 20_000
FOLDER_ENTRIES = 250_000
"""Files and folders looked at in the search for logs."""
FOLDER_DEPTH = 32
PASTE_BYTES = 16 << 20
PASTE_LINES = 200_000
DUMP_BYTES = 32 << 20
"""Of one rank's Flight Recorder dump, which has 2,000 entries in under 1 MB by default."""
CONVERTED_BYTES = 8 << 30
"""Of one log that cannot be read without a UTF-8 copy."""
TEXT_FILE_BYTES = 16 << 20
"""Of a note, a format file or a settings file."""
