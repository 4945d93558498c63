package dev.benchline.compare.explain;

import java.util.List;

/**
 * Says in one way what differs between the two sides of a regression. Bind one under a name in a
 * {@code MapBinder<String, EvidenceFinder>}. One that throws costs only its own findings, and the
 * explanation lists it as a gap.
 */
public interface EvidenceFinder {
  List<Finding> find(Regression regression);
}
