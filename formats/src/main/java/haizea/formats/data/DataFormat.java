package haizea.formats.data;

/**
 * A data file is a sequence of CBOR items: the signature, the format's version, then records. A record is an array that
 * begins with one of these tags. The description comes last, and so shows that the file is whole.
 */
final class DataFormat {
    static final String SIGNATURE = "haizea-data";
    static final int VERSION = 1;

    /** Name, whether time-weighted. Counters are numbered in the order of these records. */
    static final int COUNTER = 0;

    /** Counter, time, value. */
    static final int SAMPLE = 1;

    /** Name. Columns are numbered in the order of these records. */
    static final int COLUMN = 2;

    /** Lease, column, number or text. */
    static final int LEASE_VALUE = 3;

    /** Name, number. */
    static final int RUN_FIGURE = 4;

    /** Id, type, state, submit, start, end, ran, VMs, user, reason. */
    static final int LEASE = 5;

    /** No fields: the run recorded its schedule. */
    static final int SCHEDULE = 6;

    /** Lease, phase, first VM, first host, hosts, VMs a host, start, end. */
    static final int STEP = 7;

    /** The product's version, then maps of attributes, options and input hashes. */
    static final int DESCRIPTION = 8;

    /** An array with the count and the CPU of each set of hosts. */
    static final int HOSTS = 9;

    /** Lease, then its VMs in the form of {@link #HOSTS}. Left out if each VM has one core. */
    static final int VMS = 10;

    static final long ONE_CORE = 100;

    private DataFormat() {}
}
