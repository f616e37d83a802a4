#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

evo_status evo_path_print(evo_path *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path->text, sizeof path->text, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < (int)sizeof path->text) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "the path %.80s... is too long", path->text);
}

bool evo_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool evo_exists(const char *path) { return access(path, F_OK) == 0; }

bool evo_is_same_file(const char *a, const char *b) {
    evo_path first, second;
    return realpath(a, first.text) && realpath(b, second.text) &&
           strcmp(first.text, second.text) == 0;
}

static evo_status unreadable(const char *path) {
    return evo_fail(EVO_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
}

static evo_status read_stream(FILE *file, const char *path, size_t limit, evo_bytes *contents) {
    char block[1 << 16];
    for (size_t total = 0; !feof(file);) {
        size_t size = fread(block, 1, sizeof block, file);
        if (ferror(file)) return unreadable(path);
        if ((total += size) > limit)
            return evo_fail(EVO_BAD_INPUT, "%s is over the limit of %zu MiB", path, limit >> 20);
        EVO_TRY(evo_bytes_append(contents, block, size));
    }
    return EVO_OK;
}

evo_status evo_file_read(const char *path, size_t limit, evo_bytes *contents) {
    FILE *file = fopen(path, "rb");
    if (!file) return unreadable(path);
    evo_status status = read_stream(file, path, limit, contents);
    fclose(file);
    return status;
}

evo_held_streams evo_hold_closed_streams(void) {
    evo_held_streams held = 0;
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) == stream)
            held |= 1U << stream;
    return held;
}

void evo_held_streams_free(const evo_held_streams *held) {
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (*held >> stream & 1) close(stream);
}
