# The program's commands, with data frames in and out.

# Subject 007 and the state 123 are not numbers, and a subject may be called NA.
text_columns <- c("subject", "start", "goal", "state", "disk", "predicted", "observed", "condition")

read_table <- function(...) {
  table <- utils::read.csv(..., colClasses = "character", na.strings = "", check.names = FALSE,
                           encoding = "UTF-8")
  others <- !names(table) %in% text_columns
  table[others] <- lapply(table[others], utils::type.convert, as.is = TRUE, na.strings = "")
  table
}

# An option's values as the program takes them: names give NAME=VALUE.
texts <- function(value) {
  spelt <- vapply(value, function(item) {
    if (is.character(item)) item else tolower(format(item, digits = 15, scientific = FALSE,
                                                     decimal.mark = "."))
  }, "", USE.NAMES = FALSE)
  if (is.null(names(value))) spelt else paste0(names(value), "=", spelt)
}

flags <- function(options) {
  if (!all(nzchar(names(options)))) {
    stop("every option needs a name", call. = FALSE)
  }
  unlist(Map(function(name, value) {
    flag <- paste0("--", gsub("_", "-", name))
    if (identical(value, TRUE)) {
      flag
    } else if (length(value) > 0 && !identical(value, FALSE)) {
      paste0(flag, "=", texts(value))
    }
  }, names(options), options), use.names = FALSE)
}

# The job has its own thread, so an interrupt is noticed while waiting, and freeing stops it.
run <- function(command, operands, options) {
  job <- .Call(c_job_new, c(command, flags(options), "--", path.expand(operands)))
  on.exit(.Call(c_job_free, job))
  result <- .Call(c_job_wait, job)
  if (result$status != 0) {
    stop(errorCondition(trimws(result$messages), class = "subtower_error"))
  }
  if (nzchar(result$messages)) {
    message(trimws(result$messages))
  }
  result$tables <- lapply(result$tables, function(csv) read_table(text = csv))
  names(result$tables) <- result$names
  result
}

run_on_data <- function(command, data, options) {
  if (!is.data.frame(data)) {
    return(run(command, as.character(data), options))
  }
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  path <- file.path(folder, "frame.csv")
  utils::write.csv(data, path, row.names = FALSE, na = "", fileEncoding = "UTF-8")
  run(command, path, options)
}

import_protocols <- function(data, db, ...) {
  options <- list(db = path.expand(db), ...)
  if (is.data.frame(data) && is.null(options[["source"]])) {
    options$source <- "a data frame"
  }
  summary <- run_on_data("import", data, options)$output
  message(trimws(summary))
  invisible(summary)
}

protocols <- function(db, ...) {
  read_table(text = run("export", character(), list(db = path.expand(db), ...))$output)
}

fit_models <- function(db, model, ...) {
  moves <- tempfile()
  on.exit(unlink(moves))
  options <- list(db = path.expand(db), model = path.expand(model), json = TRUE, moves = moves, ...)
  c(run("fit", character(), options)$tables, list(moves = read_table(moves)))
}

estimate_models <- function(db, model, ...) {
  options <- list(db = path.expand(db), model = path.expand(model), json = TRUE, ...)
  run("estimate", character(), options)$tables
}

simulate_subjects <- function(model, ...) {
  read_table(text = run("simulate", model, list(out = "-", ...))$output)
}

fit_curves <- function(data = NULL, ...) {
  run_on_data("curve", data, list(json = TRUE, ...))$tables
}

write_report <- function(db, out, ...) {
  run("report", character(), list(db = path.expand(db), out = path.expand(out), ...))
  paths <- list.files(file.path(out, "tables"), "\\.csv$", full.names = TRUE)
  invisible(structure(lapply(paths, read_table), names = sub("\\.csv$", "", basename(paths))))
}
