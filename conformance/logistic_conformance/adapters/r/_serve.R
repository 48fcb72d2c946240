# The protocol's loop for an adapter in R. It needs jsonlite.
#
# fit(call) returns a list with `fixed`, `hyperpar`, `draws` or `marginals`. Each of `functions`
# is declared by being there. An error from stop() is a refusal, and any other is a crash.
serve <- function(name, version, accuracy, capabilities = NULL, fit = NULL, functions = list()) {
  hello <- list(
    protocol = 1, name = name, version = as.character(version), accuracy = accuracy,
    capabilities = I(c(capabilities, names(functions)))
  )
  respond <- function(request) {
    switch(request$op,
      hello = list(hello = hello),
      fit = list(fit = Filter(length, fit(request$call))),
      evaluate = {
        values <- do.call(functions[[request[["function"]]]], request$arguments)
        list(values = if (is.list(values)) lapply(values, I) else I(values))
      }
    )
  }
  options(warn = 1)
  requests <- file("stdin", "r", encoding = "UTF-8")
  while (length(line <- readLines(requests, n = 1))) {
    request <- jsonlite::fromJSON(line, simplifyDataFrame = FALSE)
    sink(stderr()) # whatever the library prints must miss the protocol
    answer <- attempt(respond(request))
    sink()
    writeLines(to_json(c(id = request$id, answer)), useBytes = TRUE)
    flush(stdout())
  }
}

to_json <- function(answer) {
  na_as_nan <- function(x) if (is.numeric(x)) replace(x, is.na(x), NaN) else x
  answer <- rapply(answer, na_as_nan, how = "replace")
  jsonlite::toJSON(answer, auto_unbox = TRUE, digits = I(17), na = "string")
}

attempt <- function(work) {
  stopped <- FALSE
  is_stop <- function(call) identical(call[[1]], quote(stop))
  notice <- function(error) stopped <<- any(vapply(sys.calls(), is_stop, NA))
  tryCatch(withCallingHandlers(work, error = notice), error = function(error) {
    if (stopped) {
      list(refusal = list(message = conditionMessage(error), classes = I(class(error))))
    } else {
      list(crash = conditionMessage(error))
    }
  })
}

# A data frame with a row for each label, as the protocol's `fixed` or `hyperpar`.
by_label <- function(summary) {
  sapply(rownames(summary), function(label) as.list(summary[label, ]), simplify = FALSE)
}
