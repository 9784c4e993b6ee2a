# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Belief propagation on an exact cover, for eight runs at once. Each is a lane of every vector.

An item sends each of its options a weight against it: the odds that something else covers the item.
An option's odds are its bias divided by all the weights against it.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t

import numpy as np

cdef extern from *:
    """
    /* Without fused multiplication, both builds round alike, so a seed means the same on each. */
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    #define WIDEST __attribute__((target_clones("avx2", "default")))
    #else
    #define WIDEST
    #endif
    #define RUNS 8
    typedef float Floats __attribute__((vector_size(4 * RUNS)));
    typedef int32_t Integers __attribute__((vector_size(4 * RUNS)));
    typedef uint32_t Bits __attribute__((vector_size(4 * RUNS)));

    /* Positive floats are ordered as their bits are, and integer arithmetic needs no branch. */
    #define ALL(x) ((Floats){0} + (x))
    #define GAP(a, b) ((Integers)(a) - (Integers)(b))
    #define LESSER(a, b) ((Floats)((Integers)(b) + (GAP(a, b) & (GAP(a, b) >> 31))))
    #define IS_CHOSEN(odds) (-(GAP(ALL(1.0f), odds) >> 31))
    #define IS_NONZERO(count) (-(((count) | -(count)) >> 31))
    /* These keep every product within the range of a float. */
    #define HEAVIEST 1e8f
    #define MOST_SUBSETS 1e24f
    #define LEAST_ODDS 1e-28f

    typedef struct { Floats odds, bias, noise; } Belief;
    typedef struct { Floats odds, before, group; } Scratch;
    typedef struct {
        int32_t options, primary, plain, items; /* items from `plain` on have colours */
        const int32_t *starts, *option, *group_end;
        Belief *beliefs;
        Floats *against;
        Scratch *scratch;
        float uncovered, memory, kick;
        float caution[RUNS], reinforcement[RUNS];
        uint32_t random[RUNS];
        int32_t faults[RUNS], shortfall[RUNS];
    } Graph;

    /* Let each option's noise drift, and favour the option as far as it is believed in. */
    static WIDEST void renew_biases(Graph *g) {
        Floats reinforcement;
        Bits random;
        memcpy(&reinforcement, g->reinforcement, sizeof reinforcement);
        memcpy(&random, g->random, sizeof random);
        const float memory = g->memory, kick = g->kick / 4294967296.0f;
        for (Belief *b = g->beliefs, *end = b + g->options; b < end; b++) {
            random = random * 1664525u + 1013904223u;
            b->noise = b->noise * memory + __builtin_convertvector((Integers)random, Floats) * kick;
            Floats bias = 1.0f + b->noise * 0.125f; /* its eighth power is about exp(noise) */
            bias *= bias, bias *= bias, bias *= bias;
            bias *= (1.0f + reinforcement * b->odds) / (1.0f + b->odds);
            b->odds *= bias / b->bias;
            b->bias = bias;
        }
        memcpy(g->random, &random, sizeof random);
    }

    /* The other options' odds are summed from the left and from the right. Subtracting an option's
       own odds from the total would lose the precision. */
    static WIDEST void sweep_plain(const Graph *g, int32_t first, int32_t end, float uncovered) {
        Belief *beliefs = g->beliefs;
        Scratch *scratch = g->scratch;
        Floats caution;
        memcpy(&caution, g->caution, sizeof caution);
        for (int32_t item = first; item < end; item++) {
            const int32_t start = g->starts[item], width = g->starts[item + 1] - start;
            const int32_t *option = g->option + start;
            Floats *against = g->against + start, sum = ALL(uncovered);
            for (int32_t i = 0; i < width; i++) {
                Floats odds = beliefs[option[i]].odds * against[i];
                scratch[i].odds = odds;
                scratch[i].before = sum + caution * odds;
                sum += odds;
            }
            sum = ALL(0.0f);
            for (int32_t i = width; i--;) {
                Floats odds = scratch[i].odds, weight = scratch[i].before + sum;
                sum += odds;
                against[i] = weight = LESSER(weight, ALL(HEAVIEST));
                beliefs[option[i]].odds = odds / weight + LEAST_ODDS;
            }
        }
    }

    /* Options of one colour form a group, of which any subset may be chosen. */
    static WIDEST void sweep_coloured(const Graph *g) {
        Floats caution;
        memcpy(&caution, g->caution, sizeof caution);
        for (int32_t item = g->plain; item < g->items; item++) {
            const int32_t start = g->starts[item], end = g->starts[item + 1];
            Floats sum = ALL(0.0f), subsets = ALL(1.0f);
            for (int32_t at = start; at < end; at++) {
                Scratch *s = g->scratch + (at - start);
                s->odds = g->beliefs[g->option[at]].odds * g->against[at];
                subsets *= 1.0f + s->odds;
                s->group = subsets = LESSER(subsets, ALL(MOST_SUBSETS));
                s->before = sum;
                if (g->group_end[at]) sum += subsets - 1.0f, subsets = ALL(1.0f);
            }
            sum = ALL(0.0f), subsets = ALL(1.0f);
            for (int32_t at = end; at-- > start;) {
                Scratch *s = g->scratch + (at - start);
                if (g->group_end[at]) sum += subsets - 1.0f, subsets = s->group;
                Floats weight = 1.0f + (s->before + sum) / subsets * (1.0f + s->odds);
                weight += caution * s->odds;
                g->against[at] = weight = LESSER(weight, ALL(HEAVIEST));
                g->beliefs[g->option[at]].odds = s->odds / weight + LEAST_ODDS;
            }
        }
    }

    /* For each run, the items that would be wrong if all options with odds above 1 were chosen,
       and by how many coverings of primary items that would fall short. */
    static WIDEST void count_faults(Graph *g) {
        Integers faults = {0}, shortfall = {0};
        for (int32_t item = 0; item < g->items; item++) {
            Integers count = {0}, in_group = {0};
            const int32_t start = g->starts[item], end = g->starts[item + 1];
            if (item < g->plain)
                for (int32_t at = start; at < end; at++)
                    count += IS_CHOSEN(g->beliefs[g->option[at]].odds);
            else
                for (int32_t at = start; at < end; at++) {
                    in_group |= IS_CHOSEN(g->beliefs[g->option[at]].odds);
                    if (g->group_end[at]) count += in_group, in_group = (Integers){0};
                }
            Integers excess = item < g->primary ? count - 1 : count >> 1;
            faults += IS_NONZERO(excess);
            if (item < g->primary) shortfall -= excess;
        }
        memcpy(g->faults, &faults, sizeof faults);
        memcpy(g->shortfall, &shortfall, sizeof shortfall);
    }
    """
    enum: RUNS
    ctypedef struct Belief
    ctypedef struct Floats
    ctypedef struct Scratch
    ctypedef struct Graph:
        int32_t options, primary, plain, items
        const int32_t* starts
        const int32_t* option
        const int32_t* group_end
        Belief* beliefs
        Floats* against
        Scratch* scratch
        float uncovered, memory, kick
        float caution[RUNS]
        float reinforcement[RUNS]
        uint32_t random[RUNS]
        int32_t faults[RUNS]
        int32_t shortfall[RUNS]
    void renew_biases(Graph*) nogil
    void sweep_plain(const Graph*, int32_t first, int32_t end, float uncovered) nogil
    void sweep_coloured(const Graph*) nogil
    void count_faults(Graph*) nogil

cdef enum:
    ODDS, BIAS, NOISE  # the fields of a Belief
cdef enum:
    SWEEPS_IN_A_STEP = 2
    STEPS_IN_A_LOOK = 4  # counting the faults costs half a sweep

SWEEPS_IN_A_LOOK = SWEEPS_IN_A_STEP * STEPS_IN_A_LOOK


def _vectors(count, fields):
    """Room for vectors, each on a boundary of its own size."""
    room = np.empty((count * fields + 2) * RUNS, np.float32)
    skipped = -room.ctypes.data % (4 * RUNS) // 4
    return room[skipped : skipped + count * fields * RUNS].reshape(count, fields, RUNS)


cdef class Swarm:
    """Eight runs on the `Incidence` of a cover, which has an entry, with the given `Tuning`."""

    cdef Graph graph
    cdef const int32_t[::1] starts, option, group_end
    cdef float[:, :, ::1] beliefs, against, scratch
    cdef float hurry, fall, least, most, undecided, frozen
    cdef float rise[RUNS]

    def __init__(self, incidence, tuning, random):
        self.starts, self.option = incidence.starts, incidence.option
        self.group_end = incidence.group_end
        self.beliefs = _vectors(incidence.options, 3)
        self.against = _vectors(len(self.option), 1)
        self.scratch = _vectors(np.diff(incidence.starts).max(), 3)
        cdef Graph* g = &self.graph
        g.options, g.items = incidence.options, len(self.starts) - 1
        g.primary, g.plain = incidence.primary, incidence.plain
        g.starts, g.option, g.group_end = &self.starts[0], &self.option[0], &self.group_end[0]
        g.beliefs = <Belief*>&self.beliefs[0, 0, 0]
        g.against = <Floats*>&self.against[0, 0, 0]
        g.scratch = <Scratch*>&self.scratch[0, 0, 0]
        g.uncovered, g.memory = tuning.uncovered, tuning.memory
        g.caution = np.geomspace(*tuning.cautions, RUNS).tolist()
        g.kick = tuning.noise * (12 * (1 - tuning.memory**2)) ** 0.5  # a uniform draw's range
        self.hurry, self.fall = tuning.hurry, tuning.fall
        self.undecided = tuning.undecided_share * g.primary
        self.frozen = max(tuning.frozen_share * g.primary, tuning.frozen_items)
        self.rise = np.geomspace(*tuning.rises, RUNS).tolist()
        self.least, self.most = tuning.least_reinforcement, tuning.most_reinforcement
        np.asarray(self.against)[:] = 1
        np.asarray(self.beliefs)[:] = np.array([[1], [1], [0]])
        for run in range(RUNS):
            g.random[run], g.reinforcement[run] = random.getrandbits(32), 1

    def run(self, int64_t looks):
        """The options of a cover, if a run comes upon one within so many looks."""
        cdef int winner = -1
        with nogil:
            while looks > 0 and winner < 0:
                winner = self.look()
                looks -= 1
        return None if winner < 0 else np.flatnonzero(np.asarray(self.beliefs)[:, 0, winner] > 1)

    cdef int look(self) noexcept nogil:
        """Take a few steps, and steer each run. Give the first that has no fault, or -1."""
        cdef Graph* g = &self.graph
        cdef int run, step, sweep
        for step in range(STEPS_IN_A_LOOK):
            renew_biases(g)
            for sweep in range(SWEEPS_IN_A_STEP):
                sweep_plain(g, 0, g.primary, g.uncovered)
                sweep_plain(g, g.primary, g.plain, 1)
                sweep_coloured(g)
        count_faults(g)
        for run in range(RUNS):
            if g.faults[run] == 0:
                return run
            if g.shortfall[run] <= self.frozen:
                g.reinforcement[run] = max(g.reinforcement[run] * self.fall, self.least)
            elif g.shortfall[run] < self.undecided:
                g.reinforcement[run] *= self.rise[run]
            else:
                g.reinforcement[run] *= self.hurry
            if g.reinforcement[run] > self.most:  # frozen, far from any cover
                self.restart(run)
        return -1

    cdef void restart(self, int run) noexcept nogil:
        cdef Py_ssize_t at
        self.graph.reinforcement[run] = 1
        for at in range(self.beliefs.shape[0]):
            self.beliefs[at, <int>ODDS, run] = self.beliefs[at, <int>BIAS, run] = 1
        for at in range(self.against.shape[0]):
            self.against[at, 0, run] = 1
