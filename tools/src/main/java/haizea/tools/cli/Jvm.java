package haizea.tools.cli;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other JVMs that are like this one. */
public final class Jvm {
    private Jvm() {}

    /** What starts one of the commands. */
    public static List<String> commandLine(List<String> moreJvmOptions, String... arguments) {
        List<String> words = new ArrayList<>(List.of(java()));
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(moreJvmOptions);
        String classPath = System.getProperty("java.class.path");
        // Only under -jar does the manifest's leave to use native code count.
        words.addAll(
                classPath.contains(File.pathSeparator)
                        ? List.of("-cp", classPath, "haizea.tools.Main")
                        : List.of("-jar", classPath));
        words.addAll(List.of(arguments));
        return words;
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
