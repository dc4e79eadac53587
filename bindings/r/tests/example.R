# A whole study from R, on simulated subjects.
library(subtower)
setwd(tempdir())

made <- simulate_subjects("adaptive", subjects = 3, disks = 4, trials = 4, prefix = "00")
import_protocols(made, "study.db")
stopifnot(all.equal(protocols("study.db"), made), startsWith(made$subject, "00"))

fit <- fit_models("study.db", c("adaptive", "optimal"), set = c(noticing = FALSE))
stopifnot(fit$models$matched == tapply(fit$moves$matched, fit$moves$model, sum))
stopifnot("performance" %in% names(write_report("study.db", "results", resamples = 0,
                                                replications = 2)))

free <- c("plan-pull", "repeat-odds")
likelihood <- log_likelihood("study.db", "adaptive", free)
best <- with(likelihood, optim(start, fn, gr, method = "L-BFGS-B", lower = lower, upper = upper,
                               control = list(fnscale = -1, factr = 100)))
found <- estimate_models("study.db", "adaptive", free = free, starts = 1, no_store = TRUE)
stopifnot(abs(likelihood$fn(best$par, replay = TRUE) - found$models$log_likelihood) < 1e-3,
          found$parameters$name == free, likelihood$fn(rev(best$par)) == best$value)

fits <- fit_curves(data.frame(n = 1:12, t = 2 + 9 * (1:12)^-0.6), x = "n", y = "t", resamples = 0)
stopifnot(abs(fits$fits$c[fits$fits$form == "power"] - 0.6) < 1e-5)
stopifnot(subset(model_parameters("adaptive"), name == "reach")$type == "integer")

refusal <- tryCatch(fit_models("study.db", "adaptiv"), subtower_error = conditionMessage)
stopifnot(grepl("adaptive", refusal))

system(sprintf("(sleep 0.5; kill -INT %d)", Sys.getpid()), wait = FALSE)
stopifnot(identical("stopped", tryCatch(
  estimate_models("study.db", "adaptive", free = c("reach", "patience", free), level = "subject",
                  starts = 1000, no_store = TRUE),
  interrupt = function(condition) "stopped"
)))
