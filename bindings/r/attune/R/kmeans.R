as_points <- function(x, name) {
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) stop(sprintf("'%s' must hold only numbers", name), call. = FALSE)
  storage.mode(x) <- "double"
  x
}

kmeans <- function(x, centers, iter.max = 300L, nstart = 1L, tol = 0) {
  x <- as_points(x, "x")
  start <- NULL
  if (length(centers) != 1L || is.matrix(centers)) {
    start <- t(as.matrix(centers))
    if (nrow(start) != ncol(x)) stop("must have same number of columns in 'x' and 'centers'")
    storage.mode(start) <- "double"
  }
  k <- if (is.null(start)) as.integer(centers) else ncol(start)
  if (is.na(k) || k < 1L || k > nrow(x)) stop("the number of centers must be from 1 to nrow(x)")
  seed <- if (is.null(start)) sample.int(.Machine$integer.max, 1L) else 0L
  fit <- .Call(fit_kmeans, t(x), k, start, as.integer(iter.max), as.integer(nstart), as.double(tol), seed)
  if (!fit$converged) warning(sprintf("did not converge in %d iterations", fit$iterations), call. = FALSE)

  means <- matrix(fit$centers, k, byrow = TRUE, dimnames = list(seq_len(k), colnames(x)))
  cluster <- fit$labels + 1L
  names(cluster) <- rownames(x)
  squares <- rowSums((x - means[cluster, , drop = FALSE])^2)
  totss <- sum(scale(x, scale = FALSE)^2)
  structure(
    list(
      cluster = cluster, centers = means, totss = totss,
      withinss = vapply(split(squares, factor(cluster, seq_len(k))), sum, 0, USE.NAMES = FALSE),
      tot.withinss = fit$inertia, betweenss = totss - fit$inertia, size = tabulate(cluster, k),
      iter = fit$iterations, ifault = if (fit$converged) 0L else 2L
    ),
    class = c("attune_kmeans", "kmeans")
  )
}

predict.attune_kmeans <- function(object, newdata, ...) {
  if (missing(newdata)) return(object$cluster)
  wanted <- colnames(object$centers)
  if (is.null(dim(newdata)) && ncol(object$centers) > 1L) newdata <- t(newdata)
  if (!is.null(wanted) && !anyDuplicated(wanted) && !is.null(colnames(newdata))) {
    absent <- setdiff(wanted, colnames(newdata))
    if (length(absent)) stop(sprintf("'newdata' has no column '%s'", absent[1L]))
    newdata <- newdata[, match(wanted, colnames(newdata)), drop = FALSE]
  }
  if (NROW(newdata) == 0L) return(integer())
  x <- as_points(newdata, "newdata")
  if (ncol(x) != ncol(object$centers)) stop(sprintf("'newdata' must have %d columns", ncol(object$centers)))
  labels <- .Call(nearest_centers, t(x), t(object$centers)) + 1L
  names(labels) <- rownames(x)
  labels
}
