# A model's parameters, and its log likelihood as a function of them.

describe <- function(parameter_at) {
  rows <- list()
  while (!is.null(row <- parameter_at(length(rows)))) {
    row$choices <- paste(row$choices, collapse = ",")
    rows <- c(rows, list(as.data.frame(row)))
  }
  if (length(rows) == 0) data.frame() else do.call(rbind, rows)
}

model_parameters <- function(model) {
  handle <- .Call(c_model_open, path.expand(model))
  describe(function(index) .Call(c_model_parameter, handle, index))
}

log_likelihood <- function(db, model, free = NULL, of = NULL, set = NULL, subject = NULL,
                           seed = 1989, jobs = 0) {
  handle <- .Call(c_likelihood_new, path.expand(db), path.expand(model),
                  if (!is.null(free)) as.character(free), texts(set), as.character(subject),
                  as.character(of), seed, jobs)
  table <- describe(function(index) .Call(c_likelihood_parameter, handle, index))
  named <- function(values) structure(values, names = table$name)
  evaluate <- function(values, replay, with_gradient) {
    if (setequal(names(values), table$name)) {
      values <- values[table$name]
    }
    .Call(c_likelihood_evaluate, handle, as.double(values), replay, with_gradient)
  }
  list(fn = function(values, replay = FALSE) evaluate(values, replay, FALSE),
       gr = function(values) named(evaluate(values, FALSE, TRUE)[-1]),
       start = named(table$value), lower = named(table$minimum), upper = named(table$maximum))
}
