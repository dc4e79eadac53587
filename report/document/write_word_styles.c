/* A reference document for pandoc, whose default styles leave too little room for wide tables. * It
 * is an empty Word file with a page size and styles, which users may edit. */
#include "report/document/blocks.h"

#include <zip.h>

/* 1 January 1980, the earliest date that a zip file can hold. */
enum { FIXED_DOS_DATE = 1 << 5 | 1 };

static const struct {
    const char *path, *asset;
} parts[] = {
    {"[Content_Types].xml", "word/types.xml"},
    {"_rels/.rels", "word/package-links.xml"},
    {"word/_rels/document.xml.rels", "word/document-links.xml"},
    {"word/document.xml", "word/document.xml"},
    {"word/styles.xml", "word/styles.xml"},
};

static bool add_part(zip_t *archive, const char *path, const EmbeddedFile *part) {
    zip_source_t *source = zip_source_buffer(archive, part->bytes, part->length, 0);
    zip_int64_t index = source ? zip_file_add(archive, path, source, 0) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    return zip_file_set_dostime(archive, (zip_uint64_t)index, 0, FIXED_DOS_DATE, 0) == 0;
}

static bool pack(zip_source_t *buffer) {
    zip_t *archive = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    if (!archive) {
        return false;
    }
    zip_source_keep(buffer);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        ok = add_part(archive, parts[i].path, embedded_find(document_assets, parts[i].asset));
    }
    if (!ok || zip_close(archive) != 0) {
        zip_discard(archive);
        return false;
    }
    return true;
}

bool write_word_styles(Folder *folder, Error *error) {
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    bool ok = buffer && pack(buffer) && zip_source_open(buffer) == 0;
    if (ok) {
        Text bytes = {0};
        char block[4096];
        for (zip_int64_t length; (length = zip_source_read(buffer, block, sizeof block)) > 0;) {
            text_add_bytes(&bytes, block, (size_t)length);
        }
        zip_source_close(buffer);
        folder_add(folder, &bytes, "word-styles.docx");
    }
    zip_source_free(buffer);
    return ok || error_set(error, ERROR_SYSTEM, "cannot pack the styles for Word");
}
