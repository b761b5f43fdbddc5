<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lifecycle</groupId>
    <artifactId>lifecycle-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lifecycle-bom</artifactId>
  <packaging>pom</packaging>
  <description>The versions of Lifecycle's own artifacts</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-bot</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-telegram</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-slack</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-webchat</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-spring-boot-autoconfigure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-bus-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lifecycle</groupId>
        <artifactId>lifecycle-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Publishes this pom without its parent, whose versions of other libraries would reach whoever imports it. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <configuration>
          <flattenMode>bom</flattenMode>
          <updatePomFile>true</updatePomFile>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <pomElements>
            <dependencies>remove</dependencies>
            <properties>remove</properties>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
