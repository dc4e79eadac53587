\name{log_likelihood}
\alias{log_likelihood}
\alias{model_parameters}
\title{A Model's Parameters and Log Likelihood}
\description{
  Gives the log likelihood that \code{estimate_models} maximises, as an ordinary function.
}
\usage{
model_parameters(model)
log_likelihood(db, model, free = NULL, of = NULL, set = NULL, subject = NULL,
               seed = 1989, jobs = 0)
}
\arguments{
  \item{db}{The path of a store.}
  \item{model}{The name of a bundled model, or the path of a manifest.}
  \item{free, of, set, subject, seed, jobs}{As for \code{subtower estimate}.}
}
\value{
  \code{model_parameters} gives a data frame, in which a boolean is 0 or 1 and a choice an index
  from 0. \code{log_likelihood} gives a list:
  \item{fn}{The function, which is \code{-Inf} outside the bounds. With \code{replay = TRUE} the
    recorded formulas are first checked against real replays.}
  \item{gr}{Its gradient; \code{NaN} for a parameter that has no derivative.}
  \item{start, lower, upper}{Named vectors. If times count, they include \code{log-time-sd} unless
    it is set.}
}
\examples{
model_parameters("genop")
}
