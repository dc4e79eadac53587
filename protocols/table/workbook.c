/* Reads the sheets of an .xlsx workbook (ECMA-376 part 1, section 18) as the text that a user
 * sees in them. A formula gives the value that was saved with it. */
#include "base/string_map.h"
#include "protocols/limits.h"
#include "protocols/table/cell_format.h"
#include "protocols/table/decode.h"
#include "protocols/table/grid.h"
#include "protocols/table/package.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

typedef struct {
    const char *name, *part;
} Sheet;

/* Gathers the runs of one string, without the pronunciation guides of East Asian text. */
typedef struct {
    Text text;
    bool in_guide;
} RichText;

struct Workbook {
    Package package;
    Arena arena;
    ARRAY(Sheet) sheets;
    ARRAY(const char *) strings;
    ARRAY(CellFormat) styles;
    bool dates_from_1904;

    /* Needed only while opening. */
    ARRAY(const char *) sheet_parts;
    StringMap sheet_part_by_id;
    const char *strings_part, *styles_part;
    ARRAY(CellFormat) formats;
    StringMap format_by_id;
    bool in_cell_styles;
    RichText string;
};

static bool is(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0;
}

/* Characters that XML cannot hold are written as _x000D_. */
static void add_unescaped(Text *out, const char *text) {
    for (const char *escape = NULL; (escape = strstr(text, "_x"));) {
        bool valid = strspn(escape + 2, "0123456789ABCDEFabcdef") == 4 && escape[6] == '_';
        decode_add_composed(out, text, (size_t)(escape - text) + (valid ? 0 : 2));
        text = escape + (valid ? 7 : 2);
        int32_t character = valid ? (int32_t)strtol(escape + 2, NULL, 16) : 0;
        if (character && character != '\r' && utf8proc_codepoint_valid(character)) {
            uint8_t bytes[4];
            text_add_bytes(out, (char *)bytes, (size_t)utf8proc_encode_char(character, bytes));
        }
    }
    decode_add_composed(out, text, strlen(text));
}

static void rich_text_close(RichText *rich, const char *name, const char *text) {
    if (is(name, "t") && !rich->in_guide) {
        add_unescaped(&rich->text, text);
    } else if (is(name, "rPh")) {
        rich->in_guide = false;
    }
}

/* ---- The workbook's own parts. Their element names differ, so one pair of handlers serves. ----
 */

static void add_relationship(Workbook *workbook, const char **attributes) {
    const char *type = strrchr(xml_attribute(attributes, "Type"), '/');
    const char *target = xml_attribute(attributes, "Target");
    const char *part = *target == '/' ? arena_string(&workbook->arena, target + 1)
                                      : arena_format(&workbook->arena, "xl/%s", target);
    if (type && is(type, "/worksheet")) {
        string_map_put(&workbook->sheet_part_by_id, xml_attribute(attributes, "Id"),
                       workbook->sheet_parts.count);
        ARRAY_PUSH(workbook->sheet_parts, part);
    } else if (type && is(type, "/sharedStrings")) {
        workbook->strings_part = part;
    } else if (type && is(type, "/styles")) {
        workbook->styles_part = part;
    }
}

static void add_style(Workbook *workbook, const char *format_id) {
    size_t index = 0;
    ARRAY_PUSH(workbook->styles, string_map_get(&workbook->format_by_id, format_id, &index)
                                     ? workbook->formats.items[index]
                                     : cell_format_built_in((int)strtol(format_id, NULL, 10)));
}

static bool open_in_workbook(void *context, const char *name, const char **attributes,
                             Error *error) {
    Workbook *workbook = context;
    size_t index = 0;
    if (is(name, "Relationship")) {
        add_relationship(workbook, attributes);
    } else if (is(name, "workbookPr") && *xml_attribute(attributes, "date1904")) {
        workbook->dates_from_1904 = strchr("1t", *xml_attribute(attributes, "date1904"));
    } else if (is(name, "sheet") && string_map_get(&workbook->sheet_part_by_id,
                                                   xml_attribute(attributes, "id"), &index)) {
        ARRAY_PUSH(workbook->sheets,
                   (Sheet){arena_string(&workbook->arena, xml_attribute(attributes, "name")),
                           workbook->sheet_parts.items[index]});
    } else if (is(name, "numFmt")) {
        string_map_put(&workbook->format_by_id, xml_attribute(attributes, "numFmtId"),
                       workbook->formats.count);
        ARRAY_PUSH(workbook->formats,
                   cell_format_from_code(xml_attribute(attributes, "formatCode")));
    } else if (is(name, "xf") && workbook->in_cell_styles) {
        add_style(workbook, xml_attribute(attributes, "numFmtId"));
    }
    workbook->in_cell_styles |= is(name, "cellXfs");
    workbook->string.in_guide |= is(name, "rPh");
    return workbook->sheets.count <= LIMIT_SHEETS ||
           error_at(error, ERROR_LIMIT, workbook->package.file, 0, 0,
                    "there are more sheets than the limit of %d", LIMIT_SHEETS);
}

static bool close_in_workbook(void *context, const char *name, const char *text, Error *error) {
    (void)error;
    Workbook *workbook = context;
    workbook->in_cell_styles &= !is(name, "cellXfs");
    rich_text_close(&workbook->string, name, text);
    if (is(name, "si")) {
        ARRAY_PUSH(workbook->strings,
                   arena_string(&workbook->arena, text_string(&workbook->string.text)));
        text_truncate(&workbook->string.text, 0);
    }
    return true;
}

static bool read_workbook_parts(Workbook *workbook, Error *error) {
    Package *package = &workbook->package;
    if (!package_has(package, "xl/workbook.xml")) {
        const char *advice = "a zip archive, not an .xlsx workbook; unpack it first";
        if (package_has(package, "word/document.xml")) {
            advice = "a Word document; save it as plain text";
        } else if (package_has(package, "content.xml") || package_has(package, "xl/workbook.bin")) {
            advice = "an OpenDocument or .xlsb file; save it as .xlsx or CSV";
        }
        return error_at(error, ERROR_INPUT, package->file, 0, 0, "this is %s", advice);
    }
    XmlHandlers handlers = {open_in_workbook, close_in_workbook, workbook};
    return package_parse(package, "xl/_rels/workbook.xml.rels", &handlers, error) &&
           package_parse(package, "xl/workbook.xml", &handlers, error) &&
           (!workbook->styles_part || !package_has(package, workbook->styles_part) ||
            package_parse(package, workbook->styles_part, &handlers, error)) &&
           (!workbook->strings_part || !package_has(package, workbook->strings_part) ||
            package_parse(package, workbook->strings_part, &handlers, error));
}

Workbook *workbook_open(const char *file, const char *bytes, size_t length, Error *error) {
    Workbook *workbook = NEW(Workbook);
    if (package_open(&workbook->package, file, bytes, length, error) &&
        read_workbook_parts(workbook, error)) {
        return workbook;
    }
    workbook_close(workbook);
    return NULL;
}

void workbook_close(Workbook *workbook) {
    if (!workbook) {
        return;
    }
    package_close(&workbook->package);
    arena_free(&workbook->arena);
    ARRAY_FREE(workbook->sheets);
    ARRAY_FREE(workbook->strings);
    ARRAY_FREE(workbook->styles);
    ARRAY_FREE(workbook->sheet_parts);
    ARRAY_FREE(workbook->formats);
    string_map_free(&workbook->sheet_part_by_id);
    string_map_free(&workbook->format_by_id);
    text_free(&workbook->string.text);
    free(workbook);
}

size_t workbook_sheet_count(const Workbook *workbook) {
    return workbook->sheets.count;
}

const char *workbook_sheet_name(const Workbook *workbook, size_t sheet) {
    return workbook->sheets.items[sheet].name;
}

/* ---- A sheet ---- */

typedef struct {
    size_t column; /* from 0 */
    int line;
} Address;

typedef struct {
    Workbook *workbook;
    CellGrid *grid;
    Address at;
    char type[16];
    CellFormat format;
    bool has_formula, has_value;
    RichText cell;
    size_t merged_cells;
} SheetReader;

/* Reads "C12". */
static Address parse_address(const char *text) {
    size_t column = 0;
    for (size_t i = 0; isalpha((unsigned char)*text) && i < 3; i++) {
        column = 26 * column + (size_t)(toupper((unsigned char)*text++) - 'A' + 1);
    }
    long line = strtol(text, NULL, 10);
    return (Address){column ? column - 1 : 0, line > 0 && line <= LIMIT_ROWS ? (int)line : 0};
}

static size_t first_row_from(const CellGrid *grid, int line) {
    size_t low = 0;
    size_t high = grid->rows.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (grid->rows.items[middle].line < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A subject or a condition that is merged down a column belongs to each of its rows. */
static bool spread_merged_cell(SheetReader *reader, const char *range, Error *error) {
    CellGrid *grid = reader->grid;
    const char *colon = strchr(range, ':');
    Address first = parse_address(range);
    size_t r = first_row_from(grid, first.line);
    if (!colon || r == grid->rows.count || grid->rows.items[r].line != first.line) {
        return true;
    }
    const char *value = cell_row_at(&grid->rows.items[r], first.column);
    int last_line = parse_address(colon + 1).line;
    for (r++; *value && r < grid->rows.count && grid->rows.items[r].line <= last_line; r++) {
        CellRow *row = &grid->rows.items[r];
        reader->merged_cells++;
        if (row->count <= first.column) {
            const char **cells = ARENA_ARRAY(grid->arena, const char *, first.column + 1);
            for (size_t i = 0; i <= first.column; i++) {
                cells[i] = cell_row_at(row, i);
            }
            *row = (CellRow){row->line, first.column + 1, cells};
            reader->merged_cells += row->count;
        }
        row->cells[first.column] = value;
        if (reader->merged_cells > LIMIT_CELLS) {
            return error_at(error, ERROR_LIMIT, grid->file, 0, 0,
                            "merged cells pass the limit of %d cells", LIMIT_CELLS);
        }
    }
    return true;
}

static void start_cell(SheetReader *reader, const char **attributes) {
    const char *address = xml_attribute(attributes, "r");
    reader->at.column = *address ? parse_address(address).column : reader->at.column;
    *reader->type = '\0';
    strncat(reader->type, xml_attribute(attributes, "t"), sizeof reader->type - 1);
    size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    const Workbook *workbook = reader->workbook;
    reader->format =
        style < workbook->styles.count ? workbook->styles.items[style] : (CellFormat){0};
    reader->has_formula = reader->has_value = false;
    text_truncate(&reader->cell.text, 0);
}

static bool open_in_sheet(void *context, const char *name, const char **attributes, Error *error) {
    SheetReader *reader = context;
    if (is(name, "c")) {
        start_cell(reader, attributes);
    } else if (is(name, "row")) {
        int line = parse_address(xml_attribute(attributes, "r")).line;
        reader->at = (Address){0, line ? line : reader->at.line + 1};
    } else if (is(name, "mergeCell")) {
        return spread_merged_cell(reader, xml_attribute(attributes, "ref"), error);
    }
    reader->has_formula |= is(name, "f");
    reader->cell.in_guide |= is(name, "rPh");
    return true;
}

static bool refuse_cell(const SheetReader *reader, const char *cause, Error *error) {
    return error_at(error, ERROR_INPUT, reader->grid->file, reader->at.line, 0,
                    "the cell in column %zu %s", reader->at.column + 1, cause);
}

static bool add_value(SheetReader *reader, const char *text, Error *error) {
    const Workbook *workbook = reader->workbook;
    Text *out = &reader->cell.text;
    char *end = NULL;
    double number = strtod(text, &end);
    bool is_number = end != text && !*end && isfinite(number);
    reader->has_value = *text || is(reader->type, "str");
    if (is(reader->type, "s") && *text) {
        if (!is_number || number < 0 || number >= (double)workbook->strings.count) {
            return refuse_cell(reader, "names a text that the workbook lacks", error);
        }
        text_add(out, workbook->strings.items[(size_t)number]);
    } else if (is(reader->type, "b") && is_number) {
        text_add(out, number != 0 ? "TRUE" : "FALSE");
    } else if (is_number && (is(reader->type, "") || is(reader->type, "n"))) {
        cell_format_add(reader->format, number, workbook->dates_from_1904, out);
    } else {
        add_unescaped(out, text);
    }
    return true;
}

static bool end_cell(SheetReader *reader, Error *error) {
    CellGrid *grid = reader->grid;
    const Text *text = &reader->cell.text;
    if (reader->has_formula && !reader->has_value) {
        text_add(&reader->cell.text, "#FORMULA-NOT-COMPUTED");
    }
    if (text->length > 0 && reader->at.column < grid->pending.count) {
        return refuse_cell(reader, "is out of order, so the workbook is damaged", error);
    }
    /* One shared string may fill any number of cells. */
    bool added = package_count_unpacked(&reader->workbook->package, text->length, error);
    while (text->length > 0 && grid->pending.count < reader->at.column &&
           grid->pending.count < LIMIT_COLUMNS) {
        ARRAY_PUSH(grid->pending, "");
    }
    reader->at.column++;
    return added && (text->length == 0 ||
                     cell_grid_add_cell(grid, reader->at.line, text->bytes, text->length, error));
}

static bool close_in_sheet(void *context, const char *name, const char *text, Error *error) {
    SheetReader *reader = context;
    if (is(name, "v")) {
        return add_value(reader, text, error);
    }
    if (is(name, "c")) {
        return end_cell(reader, error);
    }
    rich_text_close(&reader->cell, name, text);
    return !is(name, "row") || cell_grid_end_row(reader->grid, reader->at.line, error);
}

bool cell_grid_from_sheet(CellGrid *grid, Workbook *workbook, size_t sheet, Error *error) {
    SheetReader reader = {.workbook = workbook, .grid = grid};
    XmlHandlers handlers = {open_in_sheet, close_in_sheet, &reader};
    bool read =
        package_parse(&workbook->package, workbook->sheets.items[sheet].part, &handlers, error);
    text_free(&reader.cell.text);
    return read;
}
