# PKG_CPPFLAGS=$(pkg-config --cflags attune-blas) PKG_LIBS=$(pkg-config --libs attune-blas) R CMD SHLIB multiply.c
# attune run Rscript multiply.R
dyn.load("multiply.so")

multiply <- function(a, b) {
  stopifnot(ncol(a) == nrow(b))
  .C("multiply", nrow(a), ncol(b), ncol(a), as.double(a), as.double(b), c = matrix(0, nrow(a), ncol(b)))$c
}

print(multiply(matrix(1:6, 2), matrix(1:6, 3)))
