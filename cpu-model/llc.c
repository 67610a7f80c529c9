/*
 * The last-level cache replaces by re-reference intervals (Jaleel and others,
 * ISCA 2010): a new line starts old, and only a hit makes it young. So a scan
 * mostly replaces its own lines.
 *
 * A member drops lines without a word, so a way's sharers are those that may
 * have its line. Only a snoop can tell.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/llc.h"

#include <string.h>

/* Members whose numbers differ by this much are taken for one. */
#define SHARER_BITS 24
#define MAX_MEMBERS 4096

#define LOCKS 64
#define NEW_AGE 2
#define MAX_AGE 3

typedef struct Way {
    uint64_t line : LLC_LINE_BITS;
    uint64_t valid : 1;
    uint64_t owned : 1; /* its one sharer may write to it */
    uint64_t age : 2;
    uint64_t sharers : SHARER_BITS;
} Way;

struct Llc {
    Way *ways;
    uint32_t way_count, sets;
    unsigned joined, numbers; /* members now, and the most there have been */
    LlcMember *members[MAX_MEMBERS];
    struct {
        GMutex mutex;
        char apart[LINE_BYTES - sizeof(GMutex)];
    } locks[LOCKS]; /* by set. It takes all of them to change the members */
};

static GSList *caches;

static uint64_t llc_lines(const Llc *llc)
{
    return (uint64_t)llc->sets * llc->way_count;
}

static Llc *llc_of_size(uint64_t lines)
{
    Llc *llc;

    for (GSList *item = caches; item; item = item->next) {
        if (llc_lines(item->data) == lines) {
            return item->data;
        }
    }
    llc = g_new0(Llc, 1);
    llc->way_count = cache_ways(lines);
    llc->sets = lines / llc->way_count;
    llc->ways = g_aligned_alloc0(lines, sizeof(Way), LINE_BYTES);
    caches = g_slist_prepend(caches, llc);
    return llc;
}

static void llc_each_lock(Llc *llc, void (*action)(GMutex *mutex))
{
    for (int i = 0; i < LOCKS; i++) {
        action(&llc->locks[i].mutex);
    }
}

void llc_join(LlcMember *member, uint64_t lines, const Cache *l1d,
              const Cache *l2)
{
    Llc *llc = llc_of_size(lines);

    *member = (LlcMember){
        .llc = llc,
        .l1d = l1d,
        .l2 = l2,
        .mail = g_array_new(false, false, sizeof(Letter)),
        .read = g_array_new(false, false, sizeof(Letter)),
    };
    llc_each_lock(llc, g_mutex_lock);
    while (llc->members[member->number]) {
        member->number++;
        g_assert(member->number < MAX_MEMBERS);
    }
    llc->members[member->number] = member;
    llc->numbers = MAX(llc->numbers, member->number + 1);
    llc->joined++;
    llc_each_lock(llc, g_mutex_unlock);
}

void llc_leave(LlcMember *member)
{
    Llc *llc = member->llc;

    llc_each_lock(llc, g_mutex_lock);
    llc->members[member->number] = NULL;
    llc_each_lock(llc, g_mutex_unlock);
    g_array_unref(member->mail);
    g_array_unref(member->read);
    if (--llc->joined == 0) {
        caches = g_slist_remove(caches, llc);
        g_aligned_free(llc->ways);
        g_free(llc);
    }
}

void llc_reset(LlcMember *member)
{
    Llc *llc = member->llc;

    if (member->number == 0) {
        llc_each_lock(llc, g_mutex_lock);
        memset(llc->ways, 0, llc_lines(llc) * sizeof(Way));
        llc_each_lock(llc, g_mutex_unlock);
    }
    llc_take_mail(member);
}

void llc_post(LlcMember *to, uint64_t line, LetterKind kind)
{
    Letter letter = {line, kind};

    g_mutex_lock(&to->lock);
    g_array_append_val(to->mail, letter);
    __atomic_store_n(&to->has_mail, true, __ATOMIC_RELAXED);
    g_mutex_unlock(&to->lock);
}

const GArray *llc_take_mail(LlcMember *member)
{
    GArray *empty = g_array_set_size(member->read, 0);

    g_mutex_lock(&member->lock);
    member->read = member->mail;
    member->mail = empty;
    __atomic_store_n(&member->has_mail, false, __ATOMIC_RELAXED);
    g_mutex_unlock(&member->lock);
    return member->read;
}

static uint32_t llc_sharer(const LlcMember *member)
{
    return 1u << member->number % SHARER_BITS;
}

static AccessSource llc_snoop(const LlcMember *member, uint64_t line)
{
    uint64_t l1 = cache_peek(member->l1d, line);
    uint64_t l2 = cache_peek(member->l2, line);

    return (l1 | l2) & CACHE_DIRTY                    ? SOURCE_SNOOP_HITM
           : l1 != CACHE_VACANT || l2 != CACHE_VACANT ? SOURCE_SNOOP_HIT
                                                      : SOURCE_SNOOP_MISS;
}

/* Write to each of @sharers. Returns the most that a snoop of them finds. */
static AccessSource llc_tell(Llc *llc, uint32_t sharers, uint64_t line,
                             LetterKind kind, bool snoops)
{
    AccessSource found = SOURCE_LLC;

    for (; sharers; sharers &= sharers - 1) {
        for (unsigned n = __builtin_ctz(sharers); n < llc->numbers;
             n += SHARER_BITS) {
            if (!llc->members[n]) {
                continue;
            }
            if (snoops) {
                found = later(found, llc_snoop(llc->members[n], line));
            }
            llc_post(llc->members[n], line, kind);
        }
    }
    return found;
}

/* The upper bits count too, or a large stride would crowd a few sets. */
static Way *llc_lock_set(Llc *llc, uint64_t line, GMutex **mutex)
{
    size_t set = (line ^ line >> __builtin_ctz(llc->sets)) & (llc->sets - 1);

    *mutex = &llc->locks[set % LOCKS].mutex;
    g_mutex_lock(*mutex);
    return &llc->ways[set * llc->way_count];
}

static Way *llc_find(const Llc *llc, Way *set, uint64_t line)
{
    for (Way *way = set; way < set + llc->way_count; way++) {
        if (way->line == line && way->valid) {
            return way;
        }
    }
    return NULL;
}

/* An empty way, or else the first of the oldest. The rest grow as old. */
static Way *llc_make_room(Llc *llc, Way *set)
{
    Way *victim = set;
    unsigned years;

    for (Way *way = set; way < set + llc->way_count; way++) {
        if (!way->valid) {
            return way;
        }
        victim = way->age > victim->age ? way : victim;
    }
    years = MAX_AGE - victim->age;
    for (Way *way = set; years && way < set + llc->way_count; way++) {
        way->age += years;
    }
    llc_tell(llc, victim->sharers, victim->line, LETTER_DROP, false);
    return victim;
}

AccessSource llc_request(LlcMember *member, uint64_t line, bool writes,
                         bool *writable)
{
    Llc *llc = member->llc;
    AccessSource source = SOURCE_LLC;
    GMutex *mutex;
    Way *set = llc_lock_set(llc, line, &mutex), *way = llc_find(llc, set, line);
    uint32_t others;

    if (way) {
        way->age = 0;
    } else {
        way = llc_make_room(llc, set);
        *way = (Way){.line = line, .valid = true, .age = NEW_AGE};
        source = SOURCE_MEMORY;
    }
    others = way->sharers & ~llc_sharer(member);
    if (others && (writes || way->owned)) {
        source = llc_tell(llc, others, line,
                          writes ? LETTER_DROP : LETTER_SHARE, true);
        others = writes || source == SOURCE_SNOOP_MISS ? 0 : others;
    }
    way->sharers = others | llc_sharer(member);
    way->owned = *writable = !others;
    g_mutex_unlock(mutex);
    return source;
}

void llc_flush(LlcMember *member, uint64_t line)
{
    Llc *llc = member->llc;
    GMutex *mutex;
    Way *way = llc_find(llc, llc_lock_set(llc, line, &mutex), line);

    if (way) {
        llc_tell(llc, way->sharers & ~llc_sharer(member), line, LETTER_DROP,
                 false);
        way->valid = false;
    }
    g_mutex_unlock(mutex);
}
