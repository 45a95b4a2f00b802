// chrono-node as a child process: one JSON request a line in, one JSON answer a line out.
import { createInterface } from "node:readline";
import * as chrono from "chrono-node";

const FIELDS = ["year", "month", "day", "hour", "minute", "second"];

// Each call is timed here, so the pipe costs chrono-node nothing.
function time({ texts, now }) {
  const reference = new Date(now);
  return texts.map((text) => {
    const started = process.hrtime.bigint();
    const found = chrono.en.casual.parse(text, reference);
    return [Number(process.hrtime.bigint() - started) / 1e9, found.length > 0];
  });
}

// The process runs in UTC and `wall` is the person's wall time, so the fields that come back are wall times too.
function read({ text, wall, language, dayFirst, forward }) {
  const parser = language === "en" && dayFirst ? chrono.en.GB : chrono[language]?.casual;
  if (!parser) return null;
  const codePoints = (end) => [...text.slice(0, end)].length;
  return parser.parse(text, new Date(`${wall}Z`), { forwardDate: forward }).map((found) => ({
    span: [codePoints(found.index), codePoints(found.index + found.text.length)],
    ends: [found.start, found.end].filter(Boolean).map((end) => ({
      fields: FIELDS.map((field) => end.get(field)),
      // Words such as "in 2 hours" take the process's own offset, which the text never said.
      offset: end.isCertain("timezoneOffset") && (end.get("timezoneOffset") || /\b(UTC|GMT)\b|\dZ/i.test(found.text))
        ? end.get("timezoneOffset")
        : null,
    })),
  }));
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(request.texts ? time(request) : read(request)));
}
