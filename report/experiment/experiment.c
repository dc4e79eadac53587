#include "report/experiment/experiment.h"

#include "base/embedded.h"
#include "report/document/folder.h"
#include "report/document/text/prose.h"
#include "report/experiment/plan.h"
#include "report/experiment/words.h"
#include "report/web/assets.h"
#include "report/web/pack.h"

#include <unistd.h>

extern const EmbeddedFile bundled_data[];

#define BUNDLED_FOLDER "designs/"

/* Enough shuffled orders that few participants share one. */
enum { SHUFFLED_LISTS = 120, MOST_LISTS = 5000 };

static void add_bundled_names(Text *out) {
    for (const EmbeddedFile *file = bundled_data; file->path; file++) {
        if (strncmp(file->path, BUNDLED_FOLDER, strlen(BUNDLED_FOLDER)) == 0) {
            const char *name = file->path + strlen(BUNDLED_FOLDER);
            text_addf(out, "%s%.*s", out->length ? ", " : "", (int)strcspn(name, "."), name);
        }
    }
}

static StudyDesign *open_design(const char *reference, Error *error) {
    char *path = string_format(BUNDLED_FOLDER "%s.json", reference);
    const EmbeddedFile *bundled = embedded_find(bundled_data, path);
    free(path);
    if (bundled) {
        return study_design_parse(reference, bundled->bytes, error);
    }
    if (!strpbrk(reference, "./") && strcmp(reference, "-") != 0 && access(reference, F_OK) != 0) {
        Text names = {0};
        add_bundled_names(&names);
        error_at(error, ERROR_INPUT, reference, 0, 0,
                 "there is no such file; the bundled designs are %s", text_string(&names));
        text_free(&names);
        return NULL;
    }
    return study_design_read(reference, error);
}

static bool count_lists(const StudyDesign *design, size_t *lists, Text *notices, Error *error) {
    size_t round = study_design_round(design);
    bool shuffles = design->order == ORDER_SHUFFLED || design->block_order == ORDER_SHUFFLED;
    if (*lists == 0) {
        *lists = shuffles ? (SHUFFLED_LISTS + round - 1) / round * round : round;
    } else if (*lists % round != 0) {
        text_addf(notices,
                  "Conditions and orders are balanced only over a multiple of %zu lists.\n", round);
    }
    return *lists <= MOST_LISTS ||
           error_at(error, ERROR_LIMIT, design->path, 0, 0,
                    "a page holds at most %d lists of problems; choose fewer with --lists",
                    MOST_LISTS);
}

static void add_style(Text *out) {
    text_addf(out, "%s%s", web_asset("web/board.css"), web_asset("experiment/experiment.css"));
}

static void add_page(const StudyDesign *design, const char *prelude, Folder *folder) {
    Text page = {0};
    text_add(&page, "<!DOCTYPE html>\n<html lang=\"");
    xml_add_escaped(&page, design->briefing.language);
    text_add(&page, "\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n<title>");
    xml_add_escaped(&page, experiment_word(&design->briefing, "title"));
    text_add(&page, "</title>\n<style>\nbody { margin: 0; }\n");
    add_style(&page);
    text_add(&page, "</style>\n</head>\n<body>\n<main class=\"subtower\">"
                    "<noscript>This study needs JavaScript.</noscript></main>\n"
                    "<!-- JATOS supplies this. Elsewhere it is missing, which does no harm. -->\n"
                    "<script src=\"jatos.js\"></script>\n<script>\n");
    web_add_script(&page, "experiment/standalone.js", prelude);
    text_add(&page, "</script>\n</body>\n</html>\n");
    folder_add(folder, &page, "index.html");
}

static void add_plugin(const char *plan_prelude, Folder *folder) {
    Text style = {0}, prelude = {0}, script = {0};
    add_style(&style);
    text_addf(&prelude,
              "%sconst VERSION = \"" SUBTOWER_VERSION "\";\nconst STYLE = ", plan_prelude);
    web_add_string(&prelude, text_string(&style));
    text_add(&prelude, ";\n");
    /* The mark makes it UTF-8, whatever the page that loads it and its server may say. */
    text_add(&script, "\xEF\xBB\xBF");
    web_add_script(&script, "experiment/plugin.js", text_string(&prelude));
    folder_add(folder, &script, "jspsych-subtower.js");
    text_free(&prelude);
    text_free(&style);
}

static bool write_folder(const StudyDesign *design, const ExperimentRequest *request, size_t lists,
                         Text *notices, Error *error) {
    Text prelude = {0};
    Folder folder = {0};
    text_add(&prelude, "const PLAN = ");
    bool ok = plan_write(design, lists, request->seed, &prelude, error);
    if (ok) {
        text_add(&prelude, ";\n");
        add_page(design, text_string(&prelude), &folder);
        add_plugin(text_string(&prelude), &folder);
        ok = folder_write(&folder, request->directory, "experiment", notices, error);
    }
    folder_free(&folder);
    text_free(&prelude);
    return ok;
}

bool experiment_export(const ExperimentRequest *request, Text *notices, Error *error) {
    StudyDesign *design = open_design(request->design, error);
    size_t lists = request->lists;
    bool ok = design && count_lists(design, &lists, notices, error) &&
              write_folder(design, request, lists, notices, error);
    if (ok && !*design->briefing.consent) {
        text_add(notices, "The design has no \"consent\", so the page asks for none.\n");
    }
    if (ok && lists > 1) {
        text_addf(notices, "Participants take %zu lists of problems in turn.\n", lists);
    }
    study_design_free(design);
    return ok;
}
