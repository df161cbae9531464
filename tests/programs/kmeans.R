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
cat("all equal")
