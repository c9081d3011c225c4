package haizea.formats.request;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Price;
import haizea.core.placement.Workloads;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.util.List;
import java.util.Map;

/** The names in a lease's extras that mean something to us. */
public final class Extras {
    /** With any suffix: a public key for all VMs. */
    public static final String SSH_KEY = "ssh-key";

    /** With a VM's number from 1: a public key for that VM alone. */
    public static final String VM_SSH_KEY = "ssh-key-of-vm-";

    /** The finished lease whose kept disks this one starts from. */
    public static final String FROM_LEASE = "from-lease";

    /** What its owner calls the lease. */
    public static final String NAME = "name";

    /** The first lease of the recurrence that this one belongs to. */
    public static final String SERIES = "series";

    private Extras() {}
    /** Throws an {@link IllegalArgumentException} for a value that the scheduler could not read. */
    public static String checked(String name, String value) {
        if (Price.USER_RATE.equals(name) || Workloads.WORK.equals(name)) {
            Values.decimal(value, 0, 1e15);
        } else if (Workloads.CPU_LOAD.equals(name)) {
            for (String word : Workloads.loadWords(value)) {
                try {
                    Values.decimal(word, 0, 1e9);
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException("at " + Words.quote(word) + ", " + e.getMessage(), e);
                }
            }
        }
        return value;
    }

    /** 0 if it names none. */
    public static int fromLease(LeaseRequest request) {
        String text = request.extras().get(FROM_LEASE);
        try {
            return text == null ? 0 : (int) Values.whole(text, 1, Integer.MAX_VALUE);
        } catch (IllegalArgumentException e) {
            throw new InputException(FROM_LEASE + " is " + Words.quote(String.valueOf(text)) + ": " + e.getMessage());
        }
    }

    /** For one VM, counted from 0. */
    public static List<String> sshKeys(LeaseRequest request, int vm) {
        return request.extras().entrySet().stream()
                .filter(extra -> extra.getKey().startsWith(VM_SSH_KEY)
                        ? extra.getKey().equals(VM_SSH_KEY + (vm + 1))
                        : extra.getKey().startsWith(SSH_KEY))
                .map(Map.Entry::getValue)
                .toList();
    }
}
