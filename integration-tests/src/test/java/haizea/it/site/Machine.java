package haizea.it.site;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A machine on the {@link Lan}, made of namespaces. A script is its first process, and a folder its disk. */
class Machine {
    final String name;
    final String address;
    final Path folder;

    private final List<String> command = new ArrayList<>(
            List.of("unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc", "sh"));
    private Process process;
    private long init;

    Machine(String name, String address, Path folder, String script, String... arguments) throws Exception {
        this.name = name;
        this.address = address;
        this.folder = Files.createDirectories(folder);
        command.addAll(List.of(Shell.script(script).toString(), folder.toString()));
        command.addAll(List.of(arguments));
    }

    final void powerOn() throws Exception {
        Path log = folder.resolve("console.log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        Waiting.until(name + " has its namespaces", () -> {
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
            init = process.children().mapToLong(ProcessHandle::pid).findAny().orElse(0);
            return init != 0;
        });
        String mac = "02:00:00:00:00:%02x".formatted(Integer.parseInt(address.replaceAll(".*\\.", "")));
        Shell.run(
                "ip", "link", "add", "name", name, "master", "lan", "up", "type", "veth", "peer", "name", "eth0",
                "address", mac, "netns", init);
        Waiting.until(name + " has booted", () -> {
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
            return Files.exists(Path.of("/proc/" + init + "/root/run/booted"));
        });
    }

    final boolean isOn() {
        return process != null && process.isAlive();
    }

    /** Cuts the power: all that runs on it ends at once. */
    final void powerOff() throws Exception {
        if (isOn()) {
            Shell.attempt("ip", "link", "delete", name);
            process.getOutputStream().close();
            process.waitFor();
        }
    }

    /** Runs a shell's command line there, as root. */
    final Shell attempt(String line) throws Exception {
        return attempt("sh", "-c", line);
    }

    final Shell attempt(String... words) throws Exception {
        List<Object> entering = new ArrayList<>(List.of("nsenter", "-t", init, "--net", "--mount", "--uts", "--pid"));
        entering.addAll(List.of(words));
        return Shell.attempt(entering.toArray());
    }

    /** The output of a command line that must succeed. */
    final String run(String line) throws Exception {
        return attempt(line).output();
    }
}
