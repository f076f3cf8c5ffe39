// The transcripts behind a figure of a replay.

views.set("runs", (asked) => {
  const found = data.lists?.[Number(asked.get("runs"))];
  if (!found) return null;
  const [title, { count, transcripts: numbers }] = found;
  const entries = numbers.map(transcriptAt).map((transcript) => [transcript.title, transcript]);
  const all = count.toLocaleString("en-GB");
  const heading = numbers.length < count ? `The first ${numbers.length} of ${all}` : `All ${all}`;
  return [title, [episodeList(heading, entries), numbers.length < count && note("record.jsonl has every run, and whatholds show DIR ID prints one.")]];
});

