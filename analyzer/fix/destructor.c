// Picks the spots in a destructor for a field that it leaves out. Beside a release of the same kind is best:
// the struct is still alive there, and the project has already decided under which conditions it belongs.
#include "engine/advice/destructors.h"
#include "engine/advice/places.h"
#include "engine/state/lifetime.h"
#include "fix/remedy.h"
#include "fix/slots.h"

enum { MAX_NEIGHBOURS = 3 };

typedef struct {
    Remedy remedy;
    size_t block, end; // tokens
    // Lower is better, in this order.
    size_t unlike, depth, other_conditions;
} Neighbour;

typedef struct {
    const Workshop *workshop;
    const Incident *incident;
    const Function *function;
    const Code *code;
    const Condition *wanted;
} Setting;

static size_t depth_of(const Code *code, size_t block) {
    size_t depth = 0;
    for (; block != NO_TOKEN; block = code->tokens[block].block) depth++;
    return depth;
}

static bool is_alike(const Incident *incident, const FieldRelease *release) {
    if (incident->is_sub_object) return release->field->record == incident->destructor.field->record;
    return release->hops == 1 && release->effect &&
           effect_accepts(release->effect, incident->buffers->family);
}

static void rank(const Setting *setting, const FieldRelease *release, Neighbour *neighbour) {
    const Token *end = &setting->code->tokens[neighbour->end];
    neighbour->block = end->partner == NO_TOKEN ? end->block : setting->code->tokens[end->partner].block;
    neighbour->unlike = !is_alike(setting->incident, release);
    neighbour->depth = depth_of(setting->code, neighbour->block);
    neighbour->other_conditions = conditions_lacking(setting->wanted, end->condition) +
                                  conditions_lacking(end->condition, setting->wanted);
}

static bool describe(const Setting *setting, const FieldRelease *release, Neighbour *neighbour) {
    const Function *function = setting->function;
    const Field *field = setting->incident->destructor.field;
    Arena *arena = setting->workshop->arena;
    Location where = step_location(release->step);
    IrId base = destructor_struct_in(release, field);
    size_t token = code_token_at(setting->code, where);
    if (base == IR_NONE || token == NO_TOKEN) return false;
    Remedy *remedy = &neighbour->remedy;
    bool is_tested = false;
    neighbour->end = neighbour_end(setting->code, token, release->field->name, &is_tested);
    remedy->buffer = member_text(arena, function, base, field->name);
    if (neighbour->end == NO_TOKEN || !remedy->buffer) return false;
    remedy->kind = SPOT_AFTER;
    remedy->spots = arena_copy(arena, &where, sizeof where);
    remedy->spot_count = 1;
    remedy->neighbour = release->field->name;
    remedy->api_takes_null &= !is_tested;
    // A destructor that clears what it releases may be meant to run twice.
    remedy->clears = place_variable(function, base) == IR_NONE &&
                     slot_is_cleared_in(&(Slot){.field = release->field}, function);
    rank(setting, release, neighbour);
    return true;
}

static int compare_neighbours(const void *left, const void *right) {
    const Neighbour *a = left, *b = right;
    size_t first[] = {a->unlike, a->depth, a->other_conditions, b->end};
    size_t second[] = {b->unlike, b->depth, b->other_conditions, a->end};
    for (size_t i = 0; i < G_N_ELEMENTS(first); i++)
        if (first[i] != second[i]) return first[i] < second[i] ? -1 : 1;
    return 0;
}

// The best neighbour of each of a few blocks, since which block is reached for this field is not known here.
// The function's own block is always among them.
static void add_neighbours(const Setting *setting, Remedy remedy, GArray *remedies) {
    g_autoptr(GArray) neighbours = g_array_new(false, false, sizeof(Neighbour));
    for (const FieldRelease *release = setting->function->outcome->releases; release;
         release = release->next) {
        Neighbour neighbour = {.remedy = remedy};
        if (describe(setting, release, &neighbour)) g_array_append_val(neighbours, neighbour);
    }
    g_array_sort(neighbours, compare_neighbours);
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < neighbours->len; i++) {
        const Neighbour *neighbour = &g_array_index(neighbours, Neighbour, i);
        if (remedies->len >= MAX_NEIGHBOURS && neighbour->depth > 1) continue;
        if (g_hash_table_add(blocks, GSIZE_TO_POINTER(neighbour->block)))
            g_array_append_val(remedies, neighbour->remedy);
    }
}

static void add_last_resort(const Setting *setting, Remedy remedy, GArray *remedies) {
    const Function *function = setting->function;
    const Field *field = setting->incident->destructor.field;
    const IrInstruction *shell = destructor_release_of_struct(function, field->owner);
    if (!shell && function->ir->role != IR_DESTRUCTOR) return;
    Location where = ir_location(function->unit->ir, shell ? shell->span : function->ir->end);
    Arena *arena = setting->workshop->arena;
    remedy.kind = shell ? SPOT_BEFORE : SPOT_EXIT;
    remedy.spots = arena_copy(arena, &where, sizeof where);
    remedy.spot_count = 1;
    remedy.buffer =
        shell ? member_text(arena, function, argument_at(function, shell, 0), field->name) : field->name;
    if (remedy.buffer) g_array_append_val(remedies, remedy);
}

void remedies_in_destructor(const Workshop *workshop, const Incident *incident, Remedy remedy,
                            GArray *remedies) {
    const Code *filler = code_files_get(workshop->files, remedy.filled.path);
    size_t store = filler ? code_token_at(filler, remedy.filled) : NO_TOKEN;
    Setting setting = {workshop, incident, incident->destructor.function,
                       code_files_get(workshop->files, incident->destructor.where.path),
                       store == NO_TOKEN ? NULL : filler->tokens[store].condition};
    if (!setting.code || !setting.function->outcome) return;
    add_neighbours(&setting, remedy, remedies);
    add_last_resort(&setting, remedy, remedies);
}
