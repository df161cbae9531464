\name{kmeans}
\alias{kmeans}
\title{Exact k-means}
\description{Lloyd's algorithm, started by k-means++ or from given centres. \code{set.seed} makes it repeatable.}
\usage{kmeans(x, centers, iter.max = 300L, nstart = 1L, tol = 0)}
\arguments{
  \item{x}{a numeric matrix or data frame, with a point in each row.}
  \item{centers}{the number of clusters, or a matrix of starting centres.}
  \item{iter.max}{the most iterations.}
  \item{nstart}{how many runs to take the best of, when \code{centers} is a number.}
  \item{tol}{stop when the centres' squared moves add up to at most this times the mean variance of the columns.}
}
\value{An object of class \code{"kmeans"}, as from \code{\link[stats]{kmeans}}.}
\examples{attune::kmeans(iris[, 1:4], 3)}
