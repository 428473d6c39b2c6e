package io.wadi.camel;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.apache.camel.tooling.model.ComponentModel;
import org.apache.camel.tooling.model.ComponentModel.EndpointOptionModel;
import org.apache.camel.tooling.model.SupportLevel;
import org.apache.camel.util.StringHelper;

/**
 * Fills Camel's model of a component from an endpoint's annotations and Javadoc. Camel's build
 * plugin does the same, but needs Maven 3.9.12.
 */
final class ComponentMetadata {
  private static final String CLASS = "<class>";
  private static final String CONSTRUCTOR = "<init>";

  private ComponentMetadata() {}

  static ComponentModel of(Class<?> endpoint, String version) throws IOException {
    UriEndpoint declared = endpoint.getAnnotation(UriEndpoint.class);
    Map<String, String> comments = comments(endpoint);
    ComponentModel model = new ComponentModel();
    model.setName(declared.scheme());
    model.setScheme(declared.scheme());
    model.setSyntax(declared.syntax());
    model.setTitle(declared.title());
    model.setDescription(comments.get(CLASS));
    model.setLabel("wadi");
    model.setJavaType(WadiComponent.class.getName());
    model.setGroupId("io.wadi");
    model.setArtifactId("wadi");
    model.setVersion(version);
    model.setFirstVersion("0.1.0");
    model.setSupportLevel(SupportLevel.Preview);
    model.setConsumerOnly(declared.consumerOnly());
    model.setProducerOnly(declared.producerOnly());

    String name = StringHelper.after(declared.syntax(), ":");
    EndpointOptionModel path = option(name, "path", String.class, comments.get(CONSTRUCTOR));
    path.setRequired(true);
    model.addEndpointOption(path);
    options(endpoint).forEach(model::addEndpointOption);
    model
        .getEndpointOptions()
        .forEach(one -> one.setGroup(model.isConsumerOnly() ? "consumer" : "producer"));
    return model;
  }

  static List<EndpointOptionModel> options(Class<?> holder) throws IOException {
    List<EndpointOptionModel> options = new ArrayList<>();
    Map<String, String> comments = comments(holder);
    for (Field field : holder.getDeclaredFields()) {
      UriParam declared = field.getAnnotation(UriParam.class);
      if (declared != null && field.getType().isAnnotationPresent(UriParams.class)) {
        options.addAll(options(field.getType()));
      } else if (declared != null) {
        EndpointOptionModel option =
            option(field.getName(), "parameter", field.getType(), comments.get(field.getName()));
        Metadata more = field.getAnnotation(Metadata.class);
        option.setJavaType(field.getGenericType().getTypeName());
        option.setRequired(more != null && more.required());
        option.setSecret(declared.secret());
        if (declared.multiValue()) {
          option.setMultiValue(true);
          option.setPrefix(declared.prefix());
        }
        if (!declared.defaultValue().isEmpty()) {
          option.setDefaultValue(declared.defaultValue());
        }
        if (!declared.enums().isEmpty()) {
          option.setType("enum");
          option.setEnums(List.of(declared.enums().split(",")));
        }
        options.add(option);
      }
    }
    if (holder.getSuperclass().isAnnotationPresent(UriParams.class)) {
      options.addAll(options(holder.getSuperclass()));
    }
    return options;
  }

  private static EndpointOptionModel option(String name, String kind, Class<?> type, String text) {
    EndpointOptionModel option = new EndpointOptionModel();
    option.setName(name);
    option.setKind(kind);
    option.setDisplayName(StringHelper.capitalize(name.replaceAll("(?=[A-Z])", " ")));
    option.setJavaType(type.getName());
    option.setType(
        switch (type.getSimpleName()) {
          case "String" -> "string";
          case "boolean", "Boolean" -> "boolean";
          case "int", "Integer", "long", "Long" -> "integer";
          default -> "object";
        });
    option.setDescription(text);
    return option;
  }

  /** Each on one line, by the name of its member. */
  private static Map<String, String> comments(Class<?> type) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    Path source = Path.of("src/main/java", type.getName().replace('.', '/') + ".java");
    Map<String, String> comments = new HashMap<>();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      JavacTask task =
          (JavacTask)
              compiler.getTask(null, files, null, null, null, files.getJavaFileObjects(source));
      CompilationUnitTree file = task.parse().iterator().next();
      ClassTree declaration = (ClassTree) file.getTypeDecls().get(0);
      List<Tree> trees = new ArrayList<>(declaration.getMembers());
      trees.add(declaration);
      for (Tree tree : trees) {
        String comment = Trees.instance(task).getDocComment(TreePath.getPath(file, tree));
        if (comment != null) {
          String text = comment.replaceAll("\\{@code ([^}]*)}", "$1").replaceAll("\\s+", " ");
          comments.put(tree == declaration ? CLASS : nameOf(tree), text.strip());
        }
      }
    }
    return comments;
  }

  private static String nameOf(Tree member) {
    if (member instanceof MethodTree method) {
      return method.getReturnType() == null ? CONSTRUCTOR : "";
    }
    return member instanceof VariableTree field ? field.getName().toString() : "";
  }
}
