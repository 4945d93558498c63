<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.benchline</groupId>
    <artifactId>benchline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bench-compare</artifactId>
  <description>Verdicts and history: everything that takes two or more results.</description>

  <dependencies>
    <dependency>
      <groupId>dev.benchline</groupId>
      <artifactId>bench-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.github.java-diff-utils</groupId>
      <artifactId>java-diff-utils</artifactId>
      <version>4.18</version>
    </dependency>
    <dependency>
      <groupId>dev.benchline</groupId>
      <artifactId>bench-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
