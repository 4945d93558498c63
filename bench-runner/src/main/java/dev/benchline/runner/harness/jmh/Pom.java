package dev.benchline.runner.harness.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * What Benchline needs to know of a {@code pom.xml} in order to have Maven build its benchmarks.
 */
record Pom(String group, String artifact, List<Path> modules, List<Profile> profiles) {
  static final String FILE_NAME = "pom.xml";

  /** {@code executes} is true if it has the plug-in with which a build starts its benchmarks. */
  record Profile(String id, List<Path> modules, boolean usesJmh, boolean executes) {}

  /** Maven reports what is wrong with a file that cannot be read. */
  static Optional<Pom> in(Path folder) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
      DocumentBuilder parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler());
      Node project = parser.parse(folder.resolve(FILE_NAME).toFile()).getDocumentElement();
      return Optional.of(
          new Pom(
              Stream.concat(Stream.of(project), children(project, "parent"))
                  .map(owner -> text(owner, "groupId"))
                  .filter(group -> !group.isEmpty())
                  .findFirst()
                  .orElse(""),
              text(project, "artifactId"),
              modules(project, folder),
              children(project, "profiles")
                  .flatMap(all -> children(all, "profile"))
                  .map(
                      profile ->
                          new Profile(
                              text(profile, "id"),
                              modules(profile, folder),
                              profile.getTextContent().contains("org.openjdk.jmh"),
                              profile.getTextContent().contains("exec-maven-plugin")))
                  .toList()));
    } catch (IOException | SAXException | ParserConfigurationException e) {
      return Optional.empty();
    }
  }

  /** The folder that holds its versions in a repository. */
  Path inRepository() {
    return Path.of(group.replace('.', '/'), artifact);
  }

  private static List<Path> modules(Node parent, Path folder) {
    return children(parent, "modules")
        .flatMap(all -> children(all, "module"))
        .map(module -> module.getTextContent().strip().replaceFirst("(^|/)[^/]*\\.xml$", ""))
        .map(module -> folder.resolve(module).normalize())
        .toList();
  }

  private static String text(Node parent, String name) {
    return children(parent, name).map(Node::getTextContent).findFirst().orElse("").strip();
  }

  private static Stream<Node> children(Node parent, String name) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNextSibling)
        .filter(child -> child.getNodeName().equals(name));
  }
}
