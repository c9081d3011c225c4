package haizea.it.site;

import java.nio.file.Path;

/**
 * Logins to a guest by SSH. Its {@code /root} is on its disk, and {@code /root/boots} has a line per boot. It powers
 * off at its power button, and runs QEMU's agent after {@code qemu-ga -d}.
 *
 * @param client the machine that logs in
 */
record Guest(Machine client, String address, Path key) {
    Guest from(Machine other) {
        return new Guest(other, address, key);
    }

    Guest with(Path otherKey) {
        return new Guest(client, address, otherKey);
    }

    Shell attempt(String line) throws Exception {
        return client.attempt(
                "ssh", "-F", Shell.script("ssh_config").toString(), "-i", key.toString(), "root@" + address, line);
    }

    /** The output of a command line that must succeed. */
    String run(String line) throws Exception {
        return attempt(line).output();
    }
}
