/* A variant as JSON. Reading refuses what it does not know; writing is canonical, so
 * that equal variants have equal text. */
#include "base/suggest.h"
#include "tasks/hanoi/variant.h"

#include <cJSON.h>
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

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool find_name(const char *word, const char *what, const char *const *names, int *index,
                      Error *error) {
    Suggestion suggestion = {.typed = word};
    Text list = {0};
    for (int i = 0; names[i]; i++) {
        if (strcmp(word, names[i]) == 0) {
            *index = i;
            text_free(&list);
            return true;
        }
        suggestion_offer(&suggestion, names[i]);
        text_addf(&list, "%s%s", i ? ", " : "", names[i]);
    }
    if (suggestion.best) {
        text_addf(&list, " (did you mean %s?)", suggestion.best);
    }
    error_set(error, ERROR_INPUT, "'%.40s' is not a choice for %s; choose from %s", word, what,
              text_string(&list));
    text_free(&list);
    return false;
}

static bool check_keys(const cJSON *object, const char *what, const char *const *keys,
                       Error *error) {
    if (!cJSON_IsObject(object)) {
        return error_set(error, ERROR_INPUT, "a variant and each of its towers is a JSON object");
    }
    for (const cJSON *item = object->child; item; item = item->next) {
        int index = 0;
        if (!find_name(item->string, what, keys, &index, error)) {
            return false;
        }
        if (member(object, item->string) != item) {
            return error_set(error, ERROR_INPUT, "\"%s\" is given twice", item->string);
        }
    }
    return true;
}

/* Each reader leaves its value alone if `item` is null. */

static bool read_choice(const cJSON *item, const char *const *names, int *index, Error *error) {
    return !item || find_name(cJSON_IsString(item) ? item->valuestring : "", item->string, names,
                              index, error);
}

static bool read_whole(const cJSON *item, const char *what, int least, int most, int *value,
                       Error *error) {
    if (!item) {
        return true;
    }
    if (!cJSON_IsNumber(item) || item->valuedouble != item->valueint || item->valueint < least ||
        item->valueint > most) {
        return error_set(error, ERROR_INPUT, "%s must be a whole number from %d to %d", what, least,
                         most);
    }
    *value = item->valueint;
    return true;
}

static bool read_label(const cJSON *item, char *label, size_t bytes, Error *error) {
    if (!item) {
        return true;
    }
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    size_t length = 0;
    while (text[length] && !iscntrl((unsigned char)text[length])) {
        length++;
    }
    if (length == 0 || length >= bytes || text[length]) {
        return error_set(error, ERROR_INPUT, "\"%s\" must be a line of text, of 1 to %zu bytes",
                         item->string, bytes - 1);
    }
    memcpy(label, text, length + 1);
    return true;
}

/* Reads peg letters: exactly `count` of them into `pegs`, or with a count of 0 any, as a mask. */
static bool read_pegs(const cJSON *item, const Variant *variant, size_t count, int *pegs,
                      Error *error) {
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
    return valid || error_set(error, ERROR_INPUT, "%s must be a string of %s from A to %c",
                              item->string ? item->string : "each of the moves", wanted[count],
                              'A' + variant->peg_count - 1);
}

static bool read_routes(const cJSON *item, Variant *variant, Error *error) {
    int routes = ROUTES_ANY;
    if (!cJSON_IsArray(item)) {
        bool known = read_choice(item, ROUTE_NAMES, &routes, error);
        variant->routes = routes;
        return known;
    }
    variant->routes = ROUTES_LISTED;
    for (const cJSON *route = item->child; route; route = route->next) {
        int ends[2] = {0};
        if (!read_pegs(route, variant, 2, ends, error)) {
            return false;
        }
        if (ends[0] == ends[1]) {
            return error_set(error, ERROR_INPUT, "the move %s goes nowhere", route->valuestring);
        }
        variant->listed_routes[ends[0]] |= 1U << ends[1];
    }
    return item->child || error_set(error, ERROR_INPUT, "the list of moves is empty");
}

static bool read_capacities(const cJSON *item, Variant *variant, Error *error) {
    if (item && (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != variant->peg_count)) {
        return error_set(error, ERROR_INPUT,
                         "capacities must list a number for each of the %d pegs",
                         variant->peg_count);
    }
    for (int peg = 0; item && peg < variant->peg_count; peg++) {
        if (!read_whole(cJSON_GetArrayItem(item, peg), "a capacity (0 for unlimited)", 0,
                        TASK_MAX_OBJECTS, &variant->capacities[peg], error)) {
            return false;
        }
    }
    return true;
}

static bool read_tower(const cJSON *item, const Variant *variant, Tower *tower, Error *error) {
    int all = (1 << variant->peg_count) - 1;
    int allowed = all;
    *tower = (Tower){.goal = variant->peg_count - 1};
    if (!check_keys(item, "a tower's keys", TOWER_KEYS, error) ||
        !read_label(member(item, "colour"), tower->colour, sizeof tower->colour, error) ||
        !read_pegs(member(item, "start"), variant, 1, &tower->start, error) ||
        !read_pegs(member(item, "goal"), variant, 1, &tower->goal, error) ||
        !read_pegs(member(item, "pegs"), variant, 0, &allowed, error)) {
        return false;
    }
    if (tower->colour[strspn(tower->colour, "abcdefghijklmnopqrstuvwxyz")]) {
        return error_set(error, ERROR_INPUT, "a colour is one word in lower-case letters");
    }
    tower->barred = (uint32_t)(all & ~allowed);
    return !(tower->barred & (1U << tower->start | 1U << tower->goal)) ||
           error_set(error, ERROR_INPUT, "a tower's pegs must include its start and its goal");
}

static bool read_towers(const cJSON *item, Variant *variant, Error *error) {
    variant->tower_count = item ? cJSON_GetArraySize(item) : 1;
    variant->towers[0].goal = variant->peg_count - 1;
    if (item && (!cJSON_IsArray(item) || !item->child || variant->tower_count > MAX_COLOURS)) {
        return error_set(error, ERROR_INPUT, "towers must be a list of 1 to %d towers",
                         MAX_COLOURS);
    }
    for (int i = 0; item && i < variant->tower_count; i++) {
        Tower *tower = &variant->towers[i];
        if (!read_tower(cJSON_GetArrayItem(item, i), variant, tower, error)) {
            return false;
        }
        for (const Tower *other = variant->towers; other < tower; other++) {
            if (!tower->colour[0] || !other->colour[0] || tower->colour[0] == other->colour[0]) {
                return error_set(error, ERROR_INPUT,
                                 "each tower needs a colour with its own first letter");
            }
            if (variant->stacking == STACK_SMALLER &&
                (tower->start == other->start || tower->goal == other->goal)) {
                return error_set(
                    error, ERROR_INPUT,
                    "two towers cannot start or end on one peg unless equal sizes stack");
            }
        }
    }
    return true;
}

static bool check_combination(const Variant *variant, bool has_towers, Error *error) {
    const char *fault = NULL;
    if (variant->parallel && variant->peg_count > MOVE_MAX_PARTS) {
        return error_set(error, ERROR_LIMIT, "parallel moves allow at most %d pegs",
                         MOVE_MAX_PARTS);
    }
    if (variant->balls && (has_towers || variant->stacking != STACK_ANY || variant->any_order)) {
        fault = "balls have no towers or goal_order, and their stacking is \"any\"";
    } else if (variant->leeway && variant->stacking != STACK_SMALLER) {
        fault = "a bottleneck needs the stacking \"smaller\"";
    } else if (variant->tower_count > 1 && (variant->leeway || variant->any_order)) {
        fault = "a bottleneck or a goal in any order needs a single tower";
    }
    return !fault || error_set(error, ERROR_INPUT, "%s", fault);
}

static bool read_variant(const cJSON *root, Variant *variant, Error *error) {
    *variant = (Variant){.name = "variant", .peg_count = 3};
    const cJSON *version = member(root, "version");
    if (version && cJSON_GetNumberValue(version) != FORMAT_VERSION) {
        return error_set(error, ERROR_INPUT, "this Subtower reads only \"version\": %d",
                         FORMAT_VERSION);
    }
    int balls = 0;
    int any_order = 0;
    int bottleneck = 1;
    if (!check_keys(root, "a variant's keys", VARIANT_KEYS, error) ||
        !read_label(member(root, "name"), variant->name, sizeof variant->name, error) ||
        !read_label(member(root, "title"), variant->title, sizeof variant->title, error) ||
        !read_whole(member(root, "pegs"), "pegs", 2, MAX_PEGS, &variant->peg_count, error) ||
        !read_whole(member(root, "bottleneck"), "bottleneck", 1, MAX_BOTTLENECK, &bottleneck,
                    error) ||
        !read_choice(member(root, "objects"), OBJECT_NAMES, &balls, error) ||
        !read_choice(member(root, "goal_order"), ORDER_NAMES, &any_order, error)) {
        return false;
    }
    int stacking = balls ? STACK_ANY : STACK_SMALLER;
    const cJSON *parallel = member(root, "parallel");
    if (parallel && !cJSON_IsBool(parallel)) {
        return error_set(error, ERROR_INPUT, "parallel must be true or false");
    }
    if (!read_choice(member(root, "stacking"), STACKING_NAMES, &stacking, error)) {
        return false;
    }
    variant->stacking = stacking;
    variant->balls = balls;
    variant->any_order = any_order;
    variant->leeway = bottleneck - 1;
    variant->parallel = cJSON_IsTrue(parallel);
    return read_routes(member(root, "moves"), variant, error) &&
           read_capacities(member(root, "capacities"), variant, error) &&
           read_towers(member(root, "towers"), variant, error) &&
           check_combination(variant, member(root, "towers") != NULL, error);
}

bool variant_from_json(const char *json, Variant *variant, Error *error) {
    const char *end = json;
    cJSON *root = cJSON_ParseWithOpts(json, &end, true);
    if (!root) {
        int line = 1;
        const char *line_start = json;
        for (const char *at = json; at < end && *at; at++) {
            if (*at == '\n') {
                line++;
                line_start = at + 1;
            }
        }
        return error_at(error, ERROR_INPUT, "", line, (int)(end - line_start) + 1,
                        "the variant is not valid JSON");
    }
    bool valid = read_variant(root, variant, error);
    cJSON_Delete(root);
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
