package haizea.config.plugin;

import haizea.formats.io.InputFiles;
import haizea.formats.text.ConfigurationException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Where plug-ins are looked for after the class path: jars, and folders of jars. */
public record PluginPath(List<Path> places) {
    /** The runs of a sweep share their classes, and so what the JVM has compiled of them. */
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    /** In the order in which they are searched. */
    public List<Path> jars() {
        List<Path> jars = new ArrayList<>();
        for (Path place : places) {
            try (Stream<Path> files = Files.isDirectory(place)
                    ? Files.list(place)
                            .filter(file -> InputFiles.lowerCaseName(file).endsWith(".jar"))
                    : Stream.of(place)) {
                files.filter(Files::isRegularFile).sorted().forEach(jar -> jars.add(jar.toAbsolutePath()));
            } catch (IOException e) {
                throw ConfigurationException.cannot("list the plug-ins", place, e);
            }
        }
        return jars;
    }

    ClassLoader loader() {
        return LOADERS.computeIfAbsent(jars(), PluginPath::open);
    }

    private static ClassLoader open(List<Path> jars) {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            // A class loader would pass over a broken jar in silence.
            try {
                new JarFile(jar.toFile()).close();
                urls.add(jar.toUri().toURL());
            } catch (IOException e) {
                throw ConfigurationException.cannot("read it as a jar", jar, e);
            }
        }
        return new URLClassLoader(urls.toArray(URL[]::new), PluginPath.class.getClassLoader());
    }

    String describe() {
        List<Path> jars = jars();
        return jars.isEmpty()
                ? "there is no jar at the plugin-path " + join(places)
                : "the plugin-path has " + join(jars);
    }

    private static String join(List<Path> paths) {
        return String.join(", ", paths.stream().map(Path::toString).toList());
    }
}
