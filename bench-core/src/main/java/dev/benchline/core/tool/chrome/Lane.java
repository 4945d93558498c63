package dev.benchline.core.tool.chrome;

import static java.util.Comparator.comparingLong;

import dev.benchline.core.profile.Nanos;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** One thread or stream of a trace, with its spans in the file's order. */
final class Lane {
  /** A begin event, which holds a place among the spans, or an end event. */
  private record Edge(long time, int place) {}

  private static final int END = -1;

  final String process;
  String name = "";
  private final List<Span<Activity>> spans = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();

  Lane(String process) {
    this.process = process;
  }

  void add(Span<Activity> span) {
    spans.add(span);
  }

  void begin(Activity activity, long time, long correlation) {
    edges.add(new Edge(time, spans.size()));
    spans.add(new Span<>(activity, time, Nanos.UNKNOWN, correlation));
  }

  void end(long time) {
    edges.add(new Edge(time, END));
  }

  List<Span<Activity>> spans() {
    return spans;
  }

  /** Pairs begins with ends, once all are known, since events come in any order. */
  void close(Profile.Builder profile) {
    edges.sort(comparingLong(Edge::time));
    Deque<Integer> open = new ArrayDeque<>();
    for (Edge edge : edges) {
      if (edge.place != END) {
        open.push(edge.place);
      } else if (open.isEmpty()) {
        profile.drop("an end but no beginning");
      } else {
        int place = open.pop();
        Span<Activity> begun = spans.get(place);
        spans.set(
            place,
            new Span<>(
                begun.what(), begun.start(), edge.time - begun.start(), begun.correlation()));
        if (!Nanos.isDuration(edge.time - begun.start())) {
          profile.drop(Nanos.IMPOSSIBLE);
        }
      }
    }
    open.forEach(unused -> profile.drop("a beginning but no end"));
    edges.clear();
    spans.removeIf(span -> !Nanos.isDuration(span.nanos()));
  }
}
