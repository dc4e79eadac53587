/* A variant as JSON. Reading refuses what it does not know; writing is canonical, so
 * that equal variants have equal text. */
#include "base/json_file.h"
#include "tasks/hanoi/variant.h"

#include <ctype.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static const char *const VARIANT_KEYS[] = {
    "version",    "name",     "title",    "objects",    "pegs",   "capacities", "moves",
    "bottleneck", "stacking", "parallel", "goal_order", "towers", NULL};
static const char *const TOWER_KEYS[] = {"colour", "start", "goal", "pegs", NULL};
static const char *const ROUTE_NAMES[] = {"any", "row", "cycle", "star", NULL};
static const char *const STACKING_NAMES[] = {"smaller", "smaller-or-equal", "any", NULL};
static const char *const OBJECT_NAMES[] = {"disks", "balls", NULL};
static const char *const ORDER_NAMES[] = {"tower", "any", NULL};

/* Each reader leaves its value alone if `item` is null. */

static void read_label(JsonFile *file, const cJSON *item, char *label, size_t bytes) {
    const char *text = json_file_string(file, item, NULL);
    if (!text) {
        return;
    }
    size_t length = 0;
    while (text[length] && !iscntrl((unsigned char)text[length])) {
        length++;
    }
    if (length == 0 || length >= bytes || text[length]) {
        json_file_fail(file, item, "\"%s\" must be a line of text, of 1 to %zu bytes", item->string,
                       bytes - 1);
    } else {
        memcpy(label, text, length + 1);
    }
}

/* Reads peg letters: exactly `count` of them into `pegs`, or with a count of 0 any, as a mask. */
static bool read_pegs(JsonFile *file, const cJSON *item, const Variant *variant, size_t count,
                      int *pegs) {
    if (!item) {
        return true;
    }
    const char *letters = cJSON_IsString(item) ? item->valuestring : "";
    bool valid = count ? strlen(letters) == count : letters[0] != '\0';
    *pegs = 0;
    for (size_t i = 0; valid && letters[i]; i++) {
        int peg = toupper((unsigned char)letters[i]) - 'A';
        valid = peg >= 0 && peg < variant->peg_count;
        if (valid && count) {
            pegs[i] = peg;
        } else if (valid) {
            *pegs |= 1 << peg;
        }
    }
    static const char *const wanted[] = {"peg letters", "one peg letter", "two peg letters"};
    return valid || json_file_fail(file, item, "%s must be a string of %s from A to %c",
                                   item->string ? item->string : "each of the moves", wanted[count],
                                   'A' + variant->peg_count - 1);
}

static bool read_routes(JsonFile *file, const cJSON *item, Variant *variant) {
    if (!cJSON_IsArray(item)) {
        variant->routes = json_file_word(file, item, ROUTE_NAMES, ROUTES_ANY);
        return !file->failed;
    }
    variant->routes = ROUTES_LISTED;
    for (const cJSON *route = item->child; route; route = route->next) {
        int ends[2] = {0};
        if (!read_pegs(file, route, variant, 2, ends)) {
            return false;
        }
        if (ends[0] == ends[1]) {
            return json_file_fail(file, route, "the move %s goes nowhere", route->valuestring);
        }
        variant->listed_routes[ends[0]] |= 1U << ends[1];
    }
    return item->child || json_file_fail(file, item, "the list of moves is empty");
}

static bool read_capacities(JsonFile *file, const cJSON *item, Variant *variant) {
    if (item && (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != variant->peg_count)) {
        return json_file_fail(file, item, "capacities must list a number for each of the %d pegs",
                              variant->peg_count);
    }
    for (int peg = 0; item && peg < variant->peg_count; peg++) {
        variant->capacities[peg] =
            json_file_integer(file, cJSON_GetArrayItem(item, peg), 0, TASK_MAX_OBJECTS, 0);
    }
    return !file->failed;
}

static bool read_tower(JsonFile *file, const cJSON *item, const Variant *variant, Tower *tower) {
    int all = (1 << variant->peg_count) - 1;
    int allowed = all;
    *tower = (Tower){.goal = variant->peg_count - 1};
    if (!json_file_object(file, item, TOWER_KEYS) ||
        !read_pegs(file, json_file_member(item, "start"), variant, 1, &tower->start) ||
        !read_pegs(file, json_file_member(item, "goal"), variant, 1, &tower->goal) ||
        !read_pegs(file, json_file_member(item, "pegs"), variant, 0, &allowed)) {
        return false;
    }
    read_label(file, json_file_member(item, "colour"), tower->colour, sizeof tower->colour);
    if (tower->colour[strspn(tower->colour, "abcdefghijklmnopqrstuvwxyz")]) {
        json_file_fail(file, item, "a colour is one word in lower-case letters");
    }
    tower->barred = (uint32_t)(all & ~allowed);
    if (tower->barred & (1U << tower->start | 1U << tower->goal)) {
        json_file_fail(file, item, "a tower's pegs must include its start and its goal");
    }
    return !file->failed;
}

static bool read_towers(JsonFile *file, const cJSON *list, Variant *variant) {
    variant->tower_count = list ? cJSON_GetArraySize(list) : 1;
    variant->towers[0].goal = variant->peg_count - 1;
    if (list && (!cJSON_IsArray(list) || !list->child || variant->tower_count > MAX_COLOURS)) {
        return json_file_fail(file, list, "towers must be a list of 1 to %d towers", MAX_COLOURS);
    }
    Tower *tower = variant->towers;
    for (const cJSON *item = json_file_elements(file, list); item; item = item->next, tower++) {
        if (!read_tower(file, item, variant, tower)) {
            return false;
        }
        for (const Tower *other = variant->towers; other < tower; other++) {
            if (!tower->colour[0] || !other->colour[0] || tower->colour[0] == other->colour[0]) {
                return json_file_fail(file, item,
                                      "each tower needs a colour with its own first letter");
            }
            if (variant->stacking == STACK_SMALLER &&
                (tower->start == other->start || tower->goal == other->goal)) {
                return json_file_fail(
                    file, item,
                    "two towers cannot start or end on one peg unless equal sizes stack");
            }
        }
    }
    return true;
}

static bool check_combination(JsonFile *file, const Variant *variant, bool has_towers) {
    const char *fault = NULL;
    if (variant->parallel && variant->peg_count > MOVE_MAX_PARTS) {
        return error_at(file->error, ERROR_LIMIT, file->path,
                        json_file_line(file, json_file_member(file->root, "parallel")), 0,
                        "parallel moves allow at most %d pegs", MOVE_MAX_PARTS);
    }
    if (variant->balls && (has_towers || variant->stacking != STACK_ANY || variant->any_order)) {
        fault = "balls have no towers or goal_order, and their stacking is \"any\"";
    } else if (variant->leeway && variant->stacking != STACK_SMALLER) {
        fault = "a bottleneck needs the stacking \"smaller\"";
    } else if (variant->tower_count > 1 && (variant->leeway || variant->any_order)) {
        fault = "a bottleneck or a goal in any order needs a single tower";
    }
    return !fault || json_file_fail(file, file->root, "%s", fault);
}

static const cJSON *top(const JsonFile *file, const char *key) {
    return json_file_member(file->root, key);
}

static bool read_variant(JsonFile *file, Variant *variant) {
    *variant = (Variant){.name = "variant"};
    const cJSON *version = top(file, "version");
    if (version && cJSON_GetNumberValue(version) != FORMAT_VERSION) {
        return json_file_fail(file, version, "this Subtower reads only \"version\": %d",
                              FORMAT_VERSION);
    }
    if (!json_file_object(file, file->root, VARIANT_KEYS)) {
        return false;
    }
    read_label(file, top(file, "name"), variant->name, sizeof variant->name);
    read_label(file, top(file, "title"), variant->title, sizeof variant->title);
    variant->peg_count = json_file_integer(file, top(file, "pegs"), 2, MAX_PEGS, 3);
    variant->leeway = json_file_integer(file, top(file, "bottleneck"), 1, MAX_BOTTLENECK, 1) - 1;
    variant->balls = json_file_word(file, top(file, "objects"), OBJECT_NAMES, 0);
    variant->any_order = json_file_word(file, top(file, "goal_order"), ORDER_NAMES, 0);
    variant->parallel = json_file_boolean(file, top(file, "parallel"), false);
    variant->stacking = json_file_word(file, top(file, "stacking"), STACKING_NAMES,
                                       variant->balls ? STACK_ANY : STACK_SMALLER);
    return read_routes(file, top(file, "moves"), variant) &&
           read_capacities(file, top(file, "capacities"), variant) &&
           read_towers(file, top(file, "towers"), variant) &&
           check_combination(file, variant, top(file, "towers") != NULL);
}

bool variant_from_json(const char *json, Variant *variant, Error *error) {
    JsonFile file = {.path = "", .text = json, .length = strlen(json), .error = error};
    bool valid = json_file_parse(&file) && read_variant(&file, variant);
    cJSON_Delete(file.root);
    return valid;
}

static cJSON *letters_of(uint32_t pegs) {
    char letters[MAX_PEGS + 1] = {0};
    for (int count = 0; pegs; pegs &= pegs - 1) {
        letters[count++] = (char)('A' + __builtin_ctz(pegs));
    }
    return cJSON_CreateString(letters);
}

static cJSON *write_routes(const Variant *variant) {
    if (variant->routes != ROUTES_LISTED) {
        return cJSON_CreateString(ROUTE_NAMES[variant->routes]);
    }
    cJSON *routes = cJSON_CreateArray();
    for (int from = 0; from < variant->peg_count; from++) {
        for (uint32_t rest = variant->listed_routes[from]; rest; rest &= rest - 1) {
            char route[] = {(char)('A' + from), (char)('A' + __builtin_ctz(rest)), '\0'};
            cJSON_AddItemToArray(routes, cJSON_CreateString(route));
        }
    }
    return routes;
}

static cJSON *write_towers(const Variant *variant) {
    cJSON *towers = cJSON_CreateArray();
    for (const Tower *tower = variant->towers; tower < variant->towers + variant->tower_count;
         tower++) {
        cJSON *item = cJSON_CreateObject();
        if (tower->colour[0]) {
            cJSON_AddStringToObject(item, "colour", tower->colour);
        }
        cJSON_AddItemToObject(item, "start", letters_of(1U << tower->start));
        cJSON_AddItemToObject(item, "goal", letters_of(1U << tower->goal));
        if (tower->barred) {
            cJSON_AddItemToObject(item, "pegs",
                                  letters_of(((1U << variant->peg_count) - 1) & ~tower->barred));
        }
        cJSON_AddItemToArray(towers, item);
    }
    return towers;
}

void variant_to_json(const Variant *variant, bool for_editing, Text *out) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", FORMAT_VERSION);
    cJSON_AddStringToObject(root, "name", variant->name);
    if (variant->title[0]) {
        cJSON_AddStringToObject(root, "title", variant->title);
    }
    cJSON_AddStringToObject(root, "objects", OBJECT_NAMES[variant->balls]);
    cJSON_AddNumberToObject(root, "pegs", variant->peg_count);
    if (variant_has_capacities(variant)) {
        cJSON_AddItemToObject(root, "capacities",
                              cJSON_CreateIntArray(variant->capacities, variant->peg_count));
    }
    cJSON_AddItemToObject(root, "moves", write_routes(variant));
    cJSON_AddStringToObject(root, "stacking", STACKING_NAMES[variant->stacking]);
    if (variant->leeway) {
        cJSON_AddNumberToObject(root, "bottleneck", variant->leeway + 1);
    }
    cJSON_AddBoolToObject(root, "parallel", variant->parallel);
    if (variant->any_order) {
        cJSON_AddStringToObject(root, "goal_order", ORDER_NAMES[1]);
    }
    if (!variant->balls) {
        cJSON_AddItemToObject(root, "towers", write_towers(variant));
    }
    char *json = for_editing ? cJSON_Print(root) : cJSON_PrintUnformatted(root);
    text_add(out, json);
    cJSON_free(json);
    cJSON_Delete(root);
}
