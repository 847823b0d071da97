import org.jspecify.annotations.NullMarked;

/** Word, URL, e-mail, domain and IP keys, and blocklists of them. */
@NullMarked
@SuppressWarnings("module") // The module that sees the internals is built after this one.
module dev.bloomery.screening {
  requires transitive dev.bloomery;
  requires com.ibm.icu;
  requires inet.ipaddr;

  exports dev.bloomery.screening;
  exports dev.bloomery.screening.ngrams;
  exports dev.bloomery.screening.internal to
      dev.bloomery.spring;
}
