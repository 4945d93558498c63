<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.benchline</groupId>
    <artifactId>benchline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bench-runner</artifactId>
  <description>Everything that starts a compiler or a benchmark.</description>

  <properties>
    <!-- Its tests spend minutes in real compilers. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.benchline</groupId>
      <artifactId>bench-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-toml</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.benchline</groupId>
      <artifactId>bench-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>net.fornwall</groupId>
      <artifactId>jelf</artifactId>
      <version>0.12.0</version>
    </dependency>
  </dependencies>
</project>
