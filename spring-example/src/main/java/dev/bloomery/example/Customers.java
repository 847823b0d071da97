package dev.bloomery.example;

import dev.bloomery.spring.GuardedLookup;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

/** The only class that knows of the guards. */
interface Customers extends JpaRepository<Customer, Long> {
  @Override
  @GuardedLookup("customer-ids")
  Optional<Customer> findById(Long id);

  @Override
  @GuardedLookup("customer-ids")
  List<Customer> findAllById(Iterable<Long> ids);

  @GuardedLookup("customer-emails")
  Optional<Customer> findFirstByEmailIgnoreCase(String email);
}
