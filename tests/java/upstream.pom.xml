<!-- Has Maven fetch the JavaCPP Presets project's own jar, which the preset inherits from. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>cudnngen</groupId>
  <artifactId>upstream-test</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>cuda</artifactId>
      <version>${cuda.version}</version>
    </dependency>
  </dependencies>
</project>
