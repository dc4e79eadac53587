\name{commands}
\alias{import_protocols}
\alias{protocols}
\alias{fit_models}
\alias{estimate_models}
\alias{simulate_subjects}
\alias{fit_curves}
\alias{write_report}
\title{Subtower's Commands}
\description{
  These run the commands import, export, fit, estimate, simulate, curve and report. A failure is an
  error of class \code{subtower_error}, and what a command would have noted is a message.
}
\usage{
import_protocols(data, db, ...)
protocols(db, ...)
fit_models(db, model, ...)
estimate_models(db, model, ...)
simulate_subjects(model, ...)
fit_curves(data = NULL, ...)
write_report(db, out, ...)
}
\arguments{
  \item{data}{A data frame, or the paths of files.}
  \item{db}{The path of a store.}
  \item{model}{The names of bundled models, or the paths of manifests.}
  \item{out}{A folder.}
  \item{...}{The options of \code{subtower COMMAND --help}, with \code{_} for \code{-}. A vector
    repeats its option, and its names give \code{NAME=VALUE}.}
}
\value{
  \code{protocols} and \code{simulate_subjects} give a data frame with a row for each move, and
  \code{import_protocols} its summary. The others give a named list of data frames, such as
  \code{models}, \code{parameters}, \code{subjects}, \code{moves} and \code{fits}.
}
\examples{
db <- tempfile()
import_protocols(simulate_subjects("genop", subjects = 2, disks = 3), db)
fit_models(db, c("genop", "optimal"))$models[c("model", "moves", "matched")]
}
