"""Writes the register tiles. A tile is a product loop followed by an ending.

    product   C = alpha A B + beta C, with vectors down the columns of A
    diagonal  the same, stored on one side of a diagonal
    solve     X T = alpha C - A B, against the triangle T that follows B
    triangle  C = alpha (A B + C T), with the same T
    factor    the Cholesky factor of C - A B, whose diagonal starts at the top left
    dot       the diagonal ending, with vectors along k
    split     the diagonal ending, for a C too small to hide latency: several sets of sums take steps of k in turn
    packed    the product tile for a whole packed panel of A, unrolled and prefetching

kernels/arithmetic.h hides the difference between real and complex, and kernels/tile.h defines the arguments.
"""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import product

from .code import Code
from .isa import MOST_COLUMNS, Target
from .vectors import shuffle

CACHE_LINE = 64
BUSY_SUMS = 8  # so many multiply-adds must be under way to keep a core busy
NEAR_COLUMNS = 4  # of B for each pointer, which leaves fewer strides to set up and keep in registers


def plus(count: int, stride: str) -> str:
    return {0: "", 1: f" + {stride}"}.get(count, f" + {count} * {stride}")


class Tile:
    """Names in the C: a0 is the first vector of A; s01 and c01 are the sum and result for vector 0, column 1."""

    def __init__(self, code: Code, target: Target, vectors: int, columns: int) -> None:
        self.code, self.target, self.vectors, self.columns = code, target, vectors, columns
        self.sums = [(v, j) for j in range(columns) for v in range(vectors)]
        self.results = self.sums
        self.masks: dict[tuple[int, int], str] = {}  # for the results that are not whole vectors
        self.overlaps = False  # the last vector ends on the last row, and repeats some of the one before it

    def offset(self, v: int) -> str:
        return " + last_row" if self.overlaps and v == self.vectors - 1 else plus(v, "WIDTH")

    def define(self, name: str, *steps: Callable[[], None], repeated: bool = False) -> None:
        """A repeated tile goes on to its neighbours, as many as the job says."""
        code = self.code
        parameters = "const tile_job *job, const void *a_start, const void *b_start, void *c_start, index_t rows"
        code.add("")
        with code.block(f"static void {name}({parameters})"), ExitStack() as loop:
            if self.columns > 1:
                code.add("const index_t b_next = job->b_next;")
            if repeated:
                loop.enter_context(code.block("for (index_t more = job->more;; more--)"))
            code.add("const scalar *a = a_start, *b = b_start;", "scalar *c = c_start, *at;")
            if self.columns > NEAR_COLUMNS:
                code.add(f"const scalar *b_far = hidden(b + {NEAR_COLUMNS} * b_next);")
            code.listed("sum ", (f"s{v}{j} = NO_SUM" for v, j in self.sums), ";")
            for step in steps:
                step()
            if repeated:
                code.add("if (more == 0) break;", "c_start = (scalar *)c_start + job->c_move;")
                code.add(*(f"{x}_start = (const scalar *){x}_start + job->{x}_move;" for x in "ab"))

    def each_result(self, statement: Callable[[int, int], str]) -> None:
        self.code.flow(statement(v, j) for v, j in self.results)

    def move_to(self, j: int) -> None:
        """Put `at` on a column of C. They are taken in order."""
        self.code.add("at = hidden(at + c_next);" if j else "at = hidden(c);")

    def over_c(self, statement: Callable[[int, int], str]) -> None:
        for j in range(self.columns):
            self.move_to(j)
            self.code.flow(statement(v, j) for v, column in self.results if column == j)

    def load_c(self, v: int, j: int) -> str:
        place, mask = "at" + self.offset(v), self.masks.get((v, j))
        return f"load_part({place}, {mask})" if mask else f"load({place})"

    def store_c(self, v: int, j: int) -> str:
        place, mask = "at" + self.offset(v), self.masks.get((v, j))
        if mask == "last":
            return f"store_first({place}, last, c{v}{j});"
        return f"store_part({place}, {mask}, c{v}{j});" if mask else f"store({place}, c{v}{j});"

    def rank_one_update(self, from_a: Iterable[str], from_b: Callable[[str], str], s: str = "s") -> None:
        self.code.listed("const vector ", (f"a{v} = {load}" for v, load in enumerate(from_a)), ";")
        for j in range(self.columns):
            place = ("b" if j < NEAR_COLUMNS else "b_far") + plus(j % NEAR_COLUMNS, "b_next")
            if self.target.precision.parts == 2 and from_b(place).startswith("spread"):
                # One part at a time, so that both need not be in registers at once.
                for part, name in enumerate(("re", "im")):
                    self.code.add(f"const vector b{j}_{name} = splat(((const real *)({place}))[{part}]);")
                    sums = [f"{s}{v}{j}.{name}" for v in range(self.vectors)]
                    self.code.flow(f"{own} = fused(a{v}, b{j}_{name}, {own});" for v, own in enumerate(sums))
                    self.code.flow(f"SETTLE_VECTOR({own});" for own in sums)
                continue
            self.code.add(f"const factor b{j} = {from_b(place)};")
            self.code.flow(f"{s}{v}{j} = add_product({s}{v}{j}, a{v}, b{j});" for v in range(self.vectors))
            self.code.flow(f"SETTLE({s}{v}{j});" for v in range(self.vectors))

    def advance(self, a_step: str, b_step: str) -> None:
        self.code.add(f"a += {a_step}, b += {b_step}{f', b_far += {b_step}' if self.columns > NEAR_COLUMNS else ''};")

    def outer_step(self, ragged: bool, a_step: str, sums: str = "s") -> None:
        loads = [f"load_once(a{self.offset(v)})" for v in range(self.vectors)]
        if ragged:
            loads[-1] = f"load_part(a{plus(self.vectors - 1, 'WIDTH')}, last)"
        self.rank_one_update(loads, lambda place: f"spread({place})", sums)
        self.advance(a_step, "b_step")

    def totals(self) -> None:
        self.code.add("const signs conjugation = signs_for(job->conjugate_a, job->conjugate_b);")
        self.code.listed("vector ", (f"c{v}{j} = total(s{v}{j}, conjugation)" for v, j in self.sums), ";")
        if self.columns > 1:
            self.code.add("const index_t c_next = job->c_next;")

    def strided_loop(self, split: bool = False, may_overlap: bool = True) -> None:
        code = self.code
        self.overlaps = may_overlap and self.vectors > 1 and not self.target.isa.free_masks
        ragged = not self.overlaps
        code.add(
            "const index_t a_step = job->a_step, b_step = job->b_step;",
            f"const lane_mask last = first_scalars(rows - {self.vectors - 1} * WIDTH);"
            if ragged
            else "const index_t last_row = rows - WIDTH;",
            "index_t left = job->depth;",
        )
        self.masks = {(self.vectors - 1, j): "last" for j in range(self.columns) if ragged}
        sets = "stuv"[: BUSY_SUMS // (len(self.sums) * self.target.precision.parts)] if split else "s"
        if split:
            code.listed("sum ", (f"{s}{v}{j} = NO_SUM" for s in sets[1:] for v, j in self.sums), ";")
            with code.block(f"for (; left >= {len(sets)}; left -= {len(sets)})"):
                for s in sets:
                    with code.block(""):
                        self.outer_step(ragged, "a_step", s)
        loop = "for (; left > 0; left--)"
        if ragged and not self.target.isa.free_masks:
            with code.block(f"if (all_lanes(last)) {loop}"):
                self.outer_step(False, "a_step")
            loop = f"else {loop}"
        with code.block(loop):
            self.outer_step(ragged, "a_step")
        self.totals()
        code.flow(f"c{v}{j} += total({s}{v}{j}, conjugation);" for s in sets[1:] for v, j in self.sums)

    def packed_loop(self, unroll: int, prefetch: int) -> None:
        code, height = self.code, f"{self.vectors} * WIDTH"
        step_bytes = self.vectors * self.target.isa.vector_bytes

        def unrolled_steps() -> None:
            for step in range(unroll):
                with code.block(""):
                    if step % 2 == 0:
                        code.add("fetch_next(&ahead);")
                    lines = range(-step * step_bytes % CACHE_LINE, step_bytes, CACHE_LINE) if prefetch else ()
                    code.flow(f"fetch(a, {prefetch * step_bytes + offset});" for offset in lines)
                    self.outer_step(False, height)

        code.add("(void)rows;", "const index_t b_step = job->b_step;", "index_t left = job->depth;")
        code.add("prefetcher ahead = job->ahead;")
        code.add("/* C arrives a column at a time, behind the arithmetic. */")
        with code.block(f"for (index_t j = 0; j < {self.columns} && left >= {unroll}; j++, left -= {unroll})"):
            offsets = [*range(0, step_bytes, CACHE_LINE), step_bytes - 1]
            code.flow(f"fetch(c + j * job->c_next, {offset});" for offset in offsets)
            unrolled_steps()
        with code.block(f"for (; left >= {unroll}; left -= {unroll})"):
            unrolled_steps()
        if unroll > 1:
            with code.block("for (; left > 0; left--)"):
                self.outer_step(False, height)
        self.totals()

    def dot_loop(self) -> None:
        """Here each row of C has a vector of sums, and neighbouring lanes are added until one for each is left."""
        code, width = self.code, self.target.width
        places = [f"a{plus(i, 'job->a_step')}" for i in range(self.vectors)]
        code.add("index_t left = job->depth;")
        with code.block("for (; left >= WIDTH; left -= WIDTH)"):
            self.rank_one_update((f"load_once({p})" for p in places), lambda place: f"lanewise(load_once({place}))")
            self.advance("WIDTH", "WIDTH")
        with code.block("if (left > 0)"):
            code.add("const lane_mask end = first_scalars(left);")
            self.rank_one_update((f"load_part({p}, end)" for p in places), lambda p: f"lanewise(load_part({p}, end))")
        self.totals()
        count = self.vectors
        for _ in range(width.bit_length() - 1):
            pairs = list(product(range(self.columns), range(0, count, 2)))
            code.flow(f"c{i // 2}{j} = add_neighbours(c{i}{j}, c{min(i + 1, count - 1)}{j});" for j, i in pairs)
            count = (count + 1) // 2
        self.results = [(v, j) for v, j in self.sums if v < count]
        code.add(f"const lane_mask last = first_scalars(rows - {count - 1} * WIDTH);")

    def mask_to_triangle(self) -> None:
        self.code.add("const short_mask *keep = stored_lanes(job);")
        last = max(v for v, _ in self.results)
        self.masks = {(v, j): f"keep[{j} - {v} * WIDTH]" + " & last" * (v == last) for v, j in self.results}
        self.masks |= {(last, j): f"keep[{j} - last_row]" for j in range(self.columns) if self.overlaps}

    def fetch_c(self) -> None:
        if self.vectors * self.columns > 2:
            with self.code.block("if (job->c_ahead)"):
                lines = range(0, self.vectors * self.target.isa.vector_bytes, CACHE_LINE)
                self.code.add("at = c;")
                for j in range(self.columns):
                    self.code.flow(
                        ["at = hidden(at + job->c_next);"] * bool(j)
                        + [f"fetch(at, job->c_ahead + {b});" for b in lines]
                    )

    def scale_by_alpha(self) -> None:
        with self.code.block("if (job->alpha != 1)"):
            self.each_result(lambda v, j: f"c{v}{j} = scaled(c{v}{j}, job->alpha);")

    def scale_and_store(self) -> None:
        # Every load comes before any store: a load that overlaps a pending partial store would wait for it.
        self.scale_by_alpha()
        with self.code.block("if (job->beta != 0)"):
            self.over_c(lambda v, j: f"c{v}{j} = add_scaled(c{v}{j}, {self.load_c(v, j)}, job->beta);")
        self.over_c(self.store_c)

    def against_triangle(self, own_column: Callable[[int], None], update: Callable[[int, int, int], str]) -> None:
        """Go through T by rows. Only elements that exist are used, so no zero ever meets an infinity."""
        for j in range(self.columns):
            own_column(j)
            for later in range(j + 1, self.columns):
                self.code.add(f"const scalar t{j}{later} = conjugate_if(job->conjugate_b, b[{later} * b_next]);")
                self.code.flow(f"c{v}{later} = {update(v, j, later)};" for v in range(self.vectors))
            if j + 2 < self.columns:
                self.code.add("b += b_step;")

    def solve_and_store(self) -> None:
        def divide(j: int) -> None:
            self.code.flow(f"c{v}{j} = scaled(c{v}{j}, job->diagonal[{j}]);" for v in range(self.vectors))

        self.over_c(lambda v, j: f"c{v}{j} = add_scaled(-c{v}{j}, {self.load_c(v, j)}, job->alpha);")
        self.against_triangle(divide, lambda v, j, later: f"subtract_times(c{v}{later}, c{v}{j}, t{j}{later})")
        self.over_c(self.store_c)

    def add_triangle_and_store(self) -> None:
        def add_diagonal(j: int) -> None:
            self.move_to(j)
            self.code.listed("const vector ", (f"x{v}{j} = {self.load_c(v, j)}" for v in range(self.vectors)), ";")
            self.code.flow(f"c{v}{j} = add_scaled(c{v}{j}, x{v}{j}, job->diagonal[{j}]);" for v in range(self.vectors))

        self.against_triangle(add_diagonal, lambda v, j, later: f"add_times(c{v}{later}, x{v}{j}, t{j}{later})")
        self.scale_by_alpha()
        self.over_c(self.store_c)

    def factor_and_store(self) -> None:
        """The updates divide by the pivot itself, which keeps its square root off the critical path."""
        code, width, parts = self.code, self.target.width, self.target.precision.parts
        self.results = [(v, j) for v, j in self.sums if (v + 1) * width > j]
        self.masks = {
            (v, j): " & ".join([f"lanes_from({j % width})"] * (v == j // width) + ["last"] * (v == self.vectors - 1))
            for v, j in self.results
        }
        self.over_c(lambda v, j: f"c{v}{j} = {self.load_c(v, j)} - c{v}{j};")
        code.flow(f"(void)c{v}{j};" for v, j in self.sums if (v, j) not in self.results)

        def spread_lane(j: int, lane: int) -> str:
            source = f"c{lane // self.target.lanes}{j}"
            return shuffle(source, source, [lane % self.target.lanes] * self.target.lanes)

        for j in range(self.columns):
            vectors, own = range(j // width, self.vectors), f"c{j // width}{j}"
            code.add(f"const vector pivot{j} = {spread_lane(j, j * parts)};")
            self.move_to(j)
            code.add(f"if (!(pivot{j}[0] > 0)) return reject_pivot(job, at + {j}, {j}, pivot{j}[0]);")
            ratios = range((j + 1) // width, self.vectors) if j + 1 < self.columns else ()
            code.flow(f"const vector ratio{v}{j} = c{v}{j} / pivot{j};" for v in ratios)
            for later in range(j + 1, self.columns):
                entry = ", ".join(spread_lane(j, later * parts + part) for part in range(parts))
                code.add(f"const factor l{later}{j} = {entry if parts == 1 else f'{{{entry}}}'};")
                code.flow(
                    f"c{v}{later} = subtract_conjugate(c{v}{later}, ratio{v}{j}, l{later}{j});"
                    for v in range(later // width, self.vectors)
                )
            code.add(f"const real root{j} = square_root(pivot{j}[0]), inverse{j} = 1 / root{j};")
            code.flow(f"c{v}{j} *= splat(inverse{j});" for v in vectors)
            code.add(f"{own} = choose(lanes_from({j % width + 1}), {own}, repeated(root{j}));")
            code.flow([f"job->diagonal[{j}] = inverse{j};", *(self.store_c(v, j) for v in vectors)])


KINDS: dict[str, Callable[[Tile], list[Callable[[], None]]]] = {
    "product": lambda tile: [tile.fetch_c, tile.strided_loop, tile.scale_and_store],
    "diagonal": lambda tile: [tile.strided_loop, tile.mask_to_triangle, tile.scale_and_store],
    "solve": lambda tile: [tile.strided_loop, tile.solve_and_store],
    "triangle": lambda tile: [tile.strided_loop, tile.add_triangle_and_store],
    "factor": lambda tile: [lambda: tile.strided_loop(may_overlap=False), tile.factor_and_store],
    "dot": lambda tile: [tile.dot_loop, tile.mask_to_triangle, tile.scale_and_store],
    "split": lambda tile: [lambda: tile.strided_loop(split=True), tile.mask_to_triangle, tile.scale_and_store],
}


def most_columns(target: Target, kind: str, vectors: int) -> int:
    limits = {"factor": vectors * target.width, "split": BUSY_SUMS // 2 // (vectors * target.precision.parts)}
    return min(target.widest(vectors), limits.get(kind, MOST_COLUMNS))


def family_source(target: Target, kind: str) -> str:
    """Every shape of one kind of tile, and the table that finds them."""
    code = Code(__name__, f"{kind} tiles, precision {target.precision.letter}, {target.isa.name}")
    code.add('#include "tile.h"')
    heights = range(1, target.tallest + 1)
    widest = {v: most_columns(target, kind, v) for v in heights}
    names = {v: [f"{kind}_{v}x{c}" for c in range(1, widest[v] + 1)] for v in heights}
    for vectors in heights:
        for columns, name in enumerate(names[vectors], 1):
            tile = Tile(code, target, vectors, columns)
            tile.define(name, *KINDS[kind](tile), repeated=kind == "product")
    code.add("")
    with code.block(f"const tile_family {kind}_tiles =", "};"):
        code.add(f".widest = {{{', '.join(map(str, widest.values()))}}},")
        with code.block(".shapes =", "},"):
            for row in names.values():
                code.listed("{", row or ["nullptr"], "},")
    return code.text()


def add_packed_tile(code: Code, target: Target, vectors: int, columns: int, unroll: int, prefetch: int) -> str:
    name = f"packed_{vectors}x{columns}_unroll{unroll}_prefetch{prefetch}"
    tile = Tile(code, target, vectors, columns)
    tile.define(name, lambda: tile.packed_loop(unroll, prefetch), tile.scale_and_store)
    return name


def candidate_source(target: Target, vectors: int, columns: int, unroll: int, prefetch: int) -> str:
    code = Code(__name__, f"a candidate tile, precision {target.precision.letter}, {target.isa.name}")
    code.add('#include "tile.h"')
    name = add_packed_tile(code, target, vectors, columns, unroll, prefetch)
    code.add("", f"EXPORTED tile *const candidate = {name};")
    return code.text()
