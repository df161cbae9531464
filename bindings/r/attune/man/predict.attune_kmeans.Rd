\name{predict.attune_kmeans}
\alias{predict.attune_kmeans}
\title{Label new points}
\description{Gives each row the number of its nearest centre.}
\usage{\method{predict}{attune_kmeans}(object, newdata, ...)}
\arguments{
  \item{object}{a result of \code{\link{kmeans}}.}
  \item{newdata}{a numeric matrix or data frame. Columns are matched by name where both sides have names.}
  \item{...}{not used.}
}
\value{An integer vector. Without \code{newdata}, the labels of the points that were clustered.}
\examples{predict(attune::kmeans(iris[, 1:4], 3), head(iris))}
