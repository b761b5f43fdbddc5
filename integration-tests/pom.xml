<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lifecycle</groupId>
    <artifactId>lifecycle-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>integration-tests</artifactId>
  <description>Builds the applications in src/it against the installed artifacts, as a user would, and runs them</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <skipTests>false</skipTests>
    <!-- The applications' Spring Boot. Lifecycle itself is still built against its own. -->
    <applications.boot.version>${spring-boot.version}</applications.boot.version>
    <applications.directory>${project.build.directory}/it</applications.directory>
    <applications.repository>${project.build.directory}/repository</applications.repository>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lifecycle</groupId>
      <artifactId>lifecycle-spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lifecycle</groupId>
      <artifactId>lifecycle-webchat</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lifecycle</groupId>
      <artifactId>lifecycle-bom</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>dev.lifecycle</groupId>
      <artifactId>lifecycle-slack</artifactId>
    </dependency>
    <dependency>
      <!-- Not in test scope, so that it is installed and checked with the other published jars. -->
      <groupId>dev.lifecycle</groupId>
      <artifactId>lifecycle-test</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lifecycle</groupId>
      <artifactId>lifecycle-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The tests need the built applications, so Failsafe runs them. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>applications</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <version>3.10.1</version>
            <configuration>
              <skipInstallation>${skipTests}</skipInstallation>
              <skipInvocation>${skipTests}</skipInvocation>
              <localRepositoryPath>${applications.repository}</localRepositoryPath>
              <cloneProjectsTo>${applications.directory}</cloneProjectsTo>
              <pomIncludes>
                <pomInclude>pom.xml</pomInclude>
              </pomIncludes>
              <filterProperties>
                <boot.version>${applications.boot.version}</boot.version>
              </filterProperties>
              <goals>
                <goal>package</goal>
              </goals>
              <properties>
                <!-- Read only: it spares downloading what this machine already has. -->
                <maven.repo.local.tail>${settings.localRepository}</maven.repo.local.tail>
              </properties>
              <streamLogsOnFailures>true</streamLogsOnFailures>
            </configuration>
            <executions>
              <execution>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>install</goal>
                  <goal>run</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <skipITs>${skipTests}</skipITs>
              <includes>
                <include>**/*Tests.java</include>
              </includes>
              <redirectTestOutputToFile>true</redirectTestOutputToFile>
              <systemPropertyVariables>
                <applications.directory>${applications.directory}</applications.directory>
                <applications.repository>${applications.repository}</applications.repository>
                <lifecycle.version>${project.version}</lifecycle.version>
              </systemPropertyVariables>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
