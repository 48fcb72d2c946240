# Rscript r_inla.R DATA.csv FAMILY: the median time of three fits on every core, and the summaries.
suppressMessages(library(INLA))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
formula <- reformulate(setdiff(names(data), "y"), "y")
threads <- paste0(parallel::detectCores(), ":1")
seconds <- numeric(3)
for (i in seq_along(seconds)) {
  seconds[i] <- system.time(
    result <- inla(formula, arguments[2], data = data, num.threads = threads)
  )[["elapsed"]]
}
table <- rbind(result$summary.fixed[1:5], result$summary.hyperpar[1:5])
rows <- lapply(split(table, rownames(table)), as.list)
answer <- list(seconds = median(seconds), table = rows)
cat("\n", jsonlite::toJSON(answer, auto_unbox = TRUE, digits = NA), sep = "")
