package haizea.it.site;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;

/**
 * A switch in a new network namespace, which the calling thread enters until it closes this. The sockets and processes
 * that the thread makes meanwhile are on the head of the site, and have no route out.
 */
final class Lan implements AutoCloseable {
    private static final int CLONE_NEWNET = 0x40000000;
    private static final int O_CLOEXEC = 0x80000;

    private interface Libc extends Library {
        int open(String path, int flags) throws LastErrorException;

        int close(int descriptor) throws LastErrorException;

        int unshare(int flags) throws LastErrorException;

        int setns(int descriptor, int type) throws LastErrorException;
    }

    private final Libc libc = Native.load("c", Libc.class);
    private final int outside = libc.open("/proc/thread-self/ns/net", O_CLOEXEC);

    Lan(String address) throws Exception {
        libc.unshare(CLONE_NEWNET);
        Shell.run(
                "sh",
                "-ec",
                "ip link set lo up; ip link add lan address 02:00:00:00:00:01 type bridge;" + " ip addr add " + address
                        + "/24 dev lan; ip link set lan up");
    }

    @Override
    public void close() {
        libc.setns(outside, CLONE_NEWNET);
        libc.close(outside);
    }
}
