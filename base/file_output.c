/* A file is written under a hidden name beside its place, and renamed. Signals wait meanwhile, so
 * that Ctrl-C leaves no hidden file behind. That is too long to ask of a job that writes as it
 * goes, which therefore writes a draft without a name, and has it copied at the end. */
#include "base/alloc.h"
#include "base/file.h"
#include "base/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_HIDDEN_NAMES = 1000 };

_Thread_local Streams streams;

/* Where a path leads. */
typedef struct {
    char path[PATH_MAX];
    struct stat status;
    bool exists;
    bool is_stream;
} Place;

static bool refused(const char *path, Error *error) {
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

/* With the last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

bool file_check_folder(const char *path, Error *error) {
    int length = folder_length(path);
    char *folder = length ? alloc_substring(path, (size_t)length) : alloc_string("./");
    bool writable = access(folder, W_OK | X_OK) == 0;
    if (!writable) {
        const char *cause = errno == ENOENT                     ? "does not exist"
                            : errno == EACCES || errno == EROFS ? "is read-only"
                                                                : "cannot be used";
        error_set(error, ERROR_SYSTEM, "cannot write %s: %s (the folder %s %s)", path,
                  strerror(errno), folder, cause);
    }
    free(folder);
    return writable;
}

static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0 ||
           strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0;
}

/* Links are followed one by one, since the last may lead to a file that is yet to be made. */
static bool follow_links(Place *place) {
    char target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS && !names_descriptor(place->path); links++) {
        ssize_t length = readlink(place->path, target, sizeof target);
        if (length <= 0) {
            break;
        }
        size_t kept = target[0] == '/' ? 0 : (size_t)folder_length(place->path);
        if (kept + (size_t)length >= sizeof place->path) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(place->path + kept, target, (size_t)length);
        place->path[kept + (size_t)length] = '\0';
    }
    return true;
}

static bool find_place(const char *path, Place *place, Error *error) {
    *place = (Place){.is_stream = strcmp(path, "-") == 0};
    if (place->is_stream) {
        return true;
    }
    place->exists = stat(path, &place->status) == 0;
    if (!place->exists && (errno != ENOENT || !*path)) {
        return refused(path, error);
    }
    if (place->exists && S_ISDIR(place->status.st_mode)) {
        errno = EISDIR;
        return refused(path, error);
    }
    snprintf(place->path, sizeof place->path, "%s", path);
    if (!follow_links(place)) {
        return refused(path, error);
    }
    place->is_stream =
        names_descriptor(place->path) || (place->exists && !S_ISREG(place->status.st_mode));
    /* A rename would pass over the file's own protection. */
    return place->exists ? access(path, W_OK) == 0 || refused(path, error)
                         : file_check_folder(place->path, error);
}

/* Returns a descriptor, or -1. Unlike mkstemp, this gives a new file the umask's permissions. */
static int create_beside(const Place *place, Text *name) {
    int descriptor = -1;
    errno = EEXIST;
    for (int i = 0; descriptor < 0 && errno == EEXIST && i < MOST_HIDDEN_NAMES; i++) {
        text_truncate(name, 0);
        text_addf(name, "%.*s.subtower-%ld-%d", folder_length(place->path), place->path,
                  (long)getpid(), i);
        descriptor = open(text_string(name), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                          place->exists ? 0600 : 0666);
    }
    return descriptor;
}

static bool write_range(int descriptor, const char *bytes, size_t from, size_t to) {
    while (from < to) {
        ssize_t written = pwrite(descriptor, bytes + from, to - from, (off_t)from);
        if (written <= 0) {
            return false;
        }
        from += (size_t)written;
    }
    return true;
}

/* Keeps the errno of the first failure. */
static bool close_after(int descriptor, bool succeeded) {
    int cause = errno;
    bool closed = close(descriptor) == 0;
    errno = succeeded ? errno : cause;
    return succeeded && closed;
}

/* Only root may give a file away, and some file systems have no permissions: each is a try. */
static void inherit_access(int descriptor, const struct stat *old) {
    mode_t mode = old->st_mode & 0777;
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, old->st_gid) != 0) {
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3;
    }
    fchmod(descriptor, mode);
}

static bool replace(const Place *place, const char *bytes, size_t length) {
    Text name = {0};
    int descriptor = create_beside(place, &name);
    bool done = descriptor >= 0 && write_range(descriptor, bytes, 0, length);
    if (done && place->exists) {
        inherit_access(descriptor, &place->status);
        done = fsync(descriptor) == 0 || errno == EINVAL;
    }
    done = descriptor >= 0 && close_after(descriptor, done) &&
           rename(text_string(&name), place->path) == 0;
    int cause = errno;
    if (!done && descriptor >= 0) {
        unlink(text_string(&name));
    }
    text_free(&name);
    errno = cause;
    return done;
}

/* For a file that may be written but not replaced: its folder is another's, or a container has it
 * mounted. The part past the old end goes first, so that a full disk is met before any harm. */
static bool overwrite(const Place *place, const char *bytes, size_t length) {
    int descriptor = open(place->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    size_t old_length = (size_t)place->status.st_size;
    size_t shared = old_length < length ? old_length : length;
    bool written =
        write_range(descriptor, bytes, shared, length) && write_range(descriptor, bytes, 0, shared);
    bool cut = ftruncate(descriptor, (off_t)(written ? length : old_length)) == 0;
    return close_after(descriptor, written && cut);
}

static bool put_in_place(const Place *place, const char *bytes, size_t length) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    bool done = replace(place, bytes, length);
    if (!done && place->exists &&
        (errno == EACCES || errno == EPERM || errno == EBUSY || errno == EROFS)) {
        done = overwrite(place, bytes, length);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return done;
}

static FILE *open_draft(const Place *place) {
    Text name = {0};
    int descriptor = place->is_stream ? -1 : create_beside(place, &name);
    if (descriptor >= 0) {
        unlink(text_string(&name));
    }
    text_free(&name);
    return descriptor >= 0 ? fdopen(descriptor, "w+") : tmpfile();
}

/* Appending leaves alone what a shell's >> has kept. */
static FILE *open_stream(const char *path) {
    if (strcmp(path, "-") == 0 || (streams.results && strcmp(path, "/dev/stdout") == 0)) {
        errno = EBADF;
        return streams.results;
    }
    return fopen(path, "a");
}

static bool open_output(OutputFile *file, const char *path, bool always_draft, Error *error) {
    *file = (OutputFile){.path = path};
    Place place;
    if (!find_place(path, &place, error)) {
        return false;
    }
    file->is_draft = always_draft || !place.is_stream;
    file->stream = file->is_draft ? open_draft(&place) : open_stream(path);
    return file->stream || refused(path, error);
}

bool output_file_open(OutputFile *file, const char *path, Error *error) {
    return open_output(file, path, false, error);
}

bool output_file_open_draft(OutputFile *file, const char *path, Error *error) {
    return open_output(file, path, true, error);
}

bool stream_finish(FILE *stream, const char *name, Error *error) {
    if (fflush(stream) == 0 && !ferror(stream)) {
        return true;
    }
    clearerr(stream);
    /* If the write that failed was not the last call, errno may by now be about something else. */
    bool about_writing = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO ||
                         errno == EBADF || errno == EPIPE;
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s",
                     stream == streams.results ? "to standard output" : name,
                     about_writing ? strerror(errno) : "a write failed");
}

static bool deliver_draft(const OutputFile *file, Error *error) {
    struct stat draft;
    if (fstat(fileno(file->stream), &draft) != 0) {
        return refused(file->path, error);
    }
    size_t length = (size_t)draft.st_size;
    void *bytes = mmap(NULL, length + 1, PROT_READ, MAP_PRIVATE, fileno(file->stream), 0);
    if (bytes == MAP_FAILED) {
        return refused(file->path, error);
    }
    bool delivered = file_write(file->path, bytes, length, error);
    munmap(bytes, length + 1);
    return delivered;
}

bool output_file_close(OutputFile *file, bool complete, Error *error) {
    if (!file->stream) {
        return false;
    }
    bool done = complete && stream_finish(file->stream, file->path, error) &&
                (!file->is_draft || deliver_draft(file, error));
    if (file->stream != streams.results && fclose(file->stream) != 0 && done) {
        done = refused(file->path, error);
    }
    file->stream = NULL;
    return done;
}

bool file_write(const char *path, const void *bytes, size_t length, Error *error) {
    Place place;
    if (!find_place(path, &place, error)) {
        return false;
    }
    if (!place.is_stream) {
        return put_in_place(&place, bytes, length) || refused(path, error);
    }
    OutputFile file;
    if (output_file_open(&file, path, error) && length > 0) {
        fwrite(bytes, 1, length, file.stream);
    }
    return output_file_close(&file, true, error);
}
