"""The inputs that awkward_inputs.py measures. Each row is one `gpuduel compare`, saved under the row's name.

As in any sweep, every combination of a row's sizes, patterns and listed options runs.
"""

from typing import NamedTuple

BOTH_FORMS = "gl/textbook,gl/tuned,cuda/textbook,cuda/tuned"
# Where a textbook form would take seconds.
TUNED = "gl/tuned,cuda/tuned"
CUB = f"{BOTH_FORMS},peer/cub"
CUBLAS = f"{BOTH_FORMS},peer/cublas"
CUSPARSE = f"{BOTH_FORMS},peer/cusparse"


class Inputs(NamedTuple):
    algorithm: str
    sizes: str
    # An algorithm that never branches on a value gets one pattern.
    patterns: str = "uniform"
    options: str = ""
    variants: str = BOTH_FORMS
    # What the row varies, where an algorithm has several.
    about: str = ""

    @property
    def name(self) -> str:
        return f"{self.algorithm}-{self.about}" if self.about else self.algorithm


LENGTH = "4000037"
LENGTHS = f"70001,{LENGTH}"
GRIDS = "257x259,2003x1999,100003x37,131x30011"
# `wide` is skewed over 61 powers of two, and `few` is clustered on five values.
VALUES = "uniform,sorted,wide,few"
POINTS = "uniform,clustered,cocircular"
GRAPHS = "uniform,rmat,grid"
GIVEN = "given-centres"
TAPS = ";".join(",".join("1" * count) for count in (3, 9, 17, 65, 255))
BINS = "3,1001,4001,10007,20011,65521"
THIN_PRODUCTS = "1x2049x2047,5x2049x2047,17x2049x2047,67x2049x2047,2047x2049x1,2047x5x2049,61x70001x59"
FEW_STEPS = "--iterations 3 --restarts 1"
MEASURES = "diameter width bounding-box enclosing-ball one-median annulus fit-circle penetration-depth"

AWKWARD = [
    Inputs("reduce", LENGTHS, options="--op sum,max,argmin", variants=CUB),
    Inputs("scan", LENGTHS, options="--op sum,max", variants=CUB),
    Inputs("map", LENGTHS),
    Inputs("compact", LENGTHS, VALUES, "--keep gt:0.5", CUB),
    Inputs("select", LENGTHS, VALUES),
    Inputs("sort", "70001,1000003", VALUES, "--type u32", CUB),
    Inputs("sort", "1001,4001,16001,70001", "signed", "--indices", CUB, about="short"),
    Inputs("histogram", LENGTHS, VALUES, "--range=-2,2", CUB),
    Inputs("histogram", LENGTH, "uniform", f"--range 0,1 --bins {BINS}", CUB, about="bins"),
    Inputs("convolve", LENGTHS, options=f"--taps {TAPS}"),
    Inputs("matmul", "257,1001,2049", variants=CUBLAS),
    Inputs("matmul", THIN_PRODUCTS, variants=CUBLAS, about="thin"),
    Inputs("transpose", GRIDS),
    Inputs("summed-area", GRIDS),
    Inputs("heat", GRIDS, options="--steps 25"),
    Inputs("heat", "2003x1999", options="--steps 1,7,25 --boundary fixed,periodic", about="steps"),
    Inputs("implicit-heat", "257x259,1001x999,10007x101,101x10007", variants=CUSPARSE),
    Inputs("voronoi", "7,1001", POINTS, "--grid 1001x999"),
    Inputs("voronoi", "4001,16001,64007", "uniform,clustered", "--grid 401x399", TUNED, about="sites"),
    Inputs("voronoi", "1001", options="--grid 10007x101,1001x999,101x10007", about="aspect"),
    Inputs("envelope", "7,1001", options="--grid 401x399 --family distance,plane --side lower,upper,level"),
    Inputs("hausdorff", "20011", POINTS, "--dimensions 2,3"),
    Inputs("kmeans", "70001x3", POINTS, f"--k 11 {FEW_STEPS}"),
    Inputs(
        "kmeans", "70001x3,70001x15,70001x17,70001x127", GIVEN, f"--k 11,301 {FEW_STEPS}", TUNED, "shapes"
    ),
    Inputs("kmeans", "30011x33", "uniform,clustered,duplicates", f"--k 301 {FEW_STEPS}", TUNED, about="ties"),
    Inputs("even-split", "17,23"),
    Inputs("gibbs", "70001", "", "--chains 1,5 --burn-in 0 --iterations 100"),
    Inputs("spmv", "70001", GRAPHS + ",star", variants=CUSPARSE),
    Inputs("spmv", "70001", options="--degree 1,3,11,41", variants=CUSPARSE, about="degree"),
    Inputs("pagerank", "70001", GRAPHS, "--iterations 5 --tolerance 0"),
    Inputs("bfs", "70001", GRAPHS),
    Inputs("colour", "70001", GRAPHS),
    Inputs("colour", "70001", options="--degree 2,3,4,11,29", about="degree"),
    Inputs("list-rank", "70001,1000003", "shuffled,path,forest"),
    Inputs("tree", "300007", POINTS, "--dimensions 2,3", CUB),
    Inputs("nbody", "20011", "uniform,clustered", "--terms 4,13"),
    *(Inputs(measure, "30011", POINTS) for measure in MEASURES.split()),
    Inputs("diameter", "30011", options="--dimensions 2,3 --tolerance 1e-2,1e-3", about="dimensions"),
]


class Goal(NamedTuple):
    """What the first variant of one input aims for on an H100."""

    inputs: Inputs
    ms: float = 0
    step: str = "compute"
    # In place of a time: how many times as fast as the second variant.
    ratio: float = 0


def on_cuda(
    algorithm: str, size: str, options: str = "", pattern: str = "uniform", about: str = ""
) -> Inputs:
    return Inputs(algorithm, size, pattern, options, "cuda/tuned", about)


def twice_gl_textbook(algorithm: str, size: str, pattern: str, options: str = "") -> Goal:
    return Goal(Inputs(algorithm, size, pattern, options, "gl/tuned,gl/textbook", f"gl-{pattern}"), ratio=2)


AGAINST_CUB = "cuda/tuned,peer/cub"
AGAINST_CUBLAS = "cuda/tuned,peer/cublas"
GIBIBYTE_ON_CUDA = on_cuda("scan", "2^28", "--type u32", about="cuda")
QUARTER_ON_GL = Inputs("scan", "2^26", options="--type u32", variants="gl/tuned", about="gl")
DIAMETER = on_cuda("diameter", "1000000")

GOALS = [
    Goal(GIBIBYTE_ON_CUDA, 45, "upload"),
    Goal(GIBIBYTE_ON_CUDA, 80, "download"),
    Goal(QUARTER_ON_GL, 100, "upload"),
    Goal(QUARTER_ON_GL, 100, "download"),
    Goal(on_cuda("kmeans", "4194304x16", "--k 64 --iterations 10", GIVEN, "upload"), 100, "upload"),
    Goal(DIAMETER, 5, "upload"),
    Goal(on_cuda("kmeans", "1048576x128", "--k 1024 --iterations 3", GIVEN), 16),
    Goal(on_cuda("voronoi", "262144", "--grid 2048x2048"), 0.4),
    Goal(on_cuda("voronoi", "262144", "--grid 2048x2048", "clustered", "clustered"), 0.8),
    Goal(on_cuda("envelope", "4096", "--grid 2048x2048 --side lower", about="lower"), 0.2),
    Goal(on_cuda("envelope", "4096", "--grid 2048x2048 --side upper", about="upper"), 0.2),
    Goal(DIAMETER, 0.3),
    Goal(on_cuda("enclosing-ball", "1000000"), 0.5),
    Goal(on_cuda("fit-circle", "1000000"), 3),
    Goal(on_cuda("histogram", "2^26", "--bins 65536 --range 0,1"), 0.5),
    Goal(Inputs("matmul", "1x8192x8192", variants=AGAINST_CUBLAS, about="row"), ratio=1),
    Goal(Inputs("matmul", "64x65536x64", variants=AGAINST_CUBLAS, about="long"), ratio=1),
    Goal(Inputs("matmul", "4096", variants="cuda/tensor", about="tensor"), 1.6),
    Goal(Inputs("sort", "2^11", "uniform", "--type u32", AGAINST_CUB, about="short"), ratio=1),
    Goal(Inputs("sort", "2^26", "uniform", "--type u32 --indices", AGAINST_CUB, about="indices"), ratio=1.1),
    Goal(on_cuda("heat", "8192x8192", "--steps 256"), 5.7),
    twice_gl_textbook("spmv", "2^24", "grid"),
    twice_gl_textbook("spmv", "2^22", "rmat"),
    twice_gl_textbook("bfs", "2^22", "rmat"),
    twice_gl_textbook("colour", "2^24", "grid"),
    # The textbook form declines the next two at the headline's sizes, as too slow.
    twice_gl_textbook("bfs", "2^20", "grid"),
    twice_gl_textbook("colour", "2^18", "rmat", "--degree 4"),
    twice_gl_textbook("colour", "2^20", "uniform", "--degree 16"),
]
