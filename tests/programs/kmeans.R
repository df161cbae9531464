x <- as.matrix(iris[, 1:4])
start <- x[c(1, 51, 101), ]
ours <- attune::kmeans(iris[, 1:4], start, iter.max = 50)
theirs <- stats::kmeans(x, start, iter.max = 50, algorithm = "Lloyd")
for (field in c("cluster", "centers", "totss", "withinss", "tot.withinss", "betweenss", "size", "iter"))
  stopifnot(isTRUE(all.equal(ours[[field]], theirs[[field]])))
stopifnot(isTRUE(all.equal(fitted(ours), fitted(theirs))), length(capture.output(print(ours))) > 5)

seeded <- function(seed) { set.seed(seed); attune::kmeans(iris[, 1:4], 3, nstart = 2) }
cluster <- parallel::makePSOCKcluster(2)
stopifnot(identical(parallel::parLapply(cluster, 1:2, seeded), lapply(1:2, seeded)))
parallel::stopCluster(cluster)

stopifnot(grepl("row 2, column 1", tryCatch(attune::kmeans(c(1, NA, 3), 2), error = conditionMessage)))
stopifnot(identical(predict(ours, iris[, 5:1]), ours$cluster), predict(ours, x[51, ]) == ours$cluster[51])
stopifnot(grepl("no column 'Petal.Width'", tryCatch(predict(ours, iris[, 1:3]), error = conditionMessage)))

system(sprintf("(sleep 1; kill -INT %d) >/dev/null", Sys.getpid()), wait = FALSE)
endless <- function() attune::kmeans(matrix(runif(20000), ncol = 4), 50, nstart = 1e9)
stopifnot(identical(tryCatch(endless(), interrupt = function(condition) "interrupted"), "interrupted"))
cat("all equal")
