/* Tables that hold no moves. Naming the tool saves its user from looking for a flag. */
#include "protocols/formats/format.h"
#include "protocols/reading/role_table.h"
#include "protocols/table/number.h"

#include <string.h>

static bool has_no_header(const DataTable *table) {
    size_t numbers = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        Numeral numeral;
        numbers += numeral_scan(table->names[i], &numeral);
    }
    const char *first = table->column_count == 1 ? table->names[0] : "";
    return numbers > 1 || (*first && strpbrk(first, "0123456789") && strpbrk(first, " \t"));
}

void format_explain_unreplayable(const DataTable *table, Text *out) {
    text_add(out, "this cannot be replayed: ");
    if (table_has_columns(table, "sub trial startconf endconf")) {
        text_add(out, "it is PEBL's summary, with a row for each trial; the moves are in "
                      "toh-SUBJECT.csv or tol-SUBJECT.csv");
    } else if (table_has_columns(table, "trial_type trial_index")) {
        text_add(out, "it is jsPsych data without a trial of the tower-of-london plugin");
    } else if (has_no_header(table)) {
        text_add(out, "no row names the columns. If it is PsyToolkit's Hanoi log, that records "
                      "steps and times but no disks or pegs. If it does hold moves, add a header "
                      "such as subject,trial,from,to");
    } else {
        text_add(out, "no columns give the moves or the boards. If some do, name them with --map "
                      "from=COLUMN,to=COLUMN or --map board=COLUMN. The columns are: ");
        data_table_add_column_names(table, out);
    }
}
