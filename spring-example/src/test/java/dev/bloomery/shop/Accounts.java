package dev.bloomery.shop;

import dev.bloomery.spring.GuardedLookup;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface Accounts extends JpaRepository<Account, Long> {
  @Override
  @GuardedLookup("ids")
  Optional<Account> findById(Long id);

  @GuardedLookup("emails")
  boolean existsByEmail(String email);

  @GuardedLookup("codes")
  boolean existsByCode(String code);

  @Modifying
  @Transactional
  @Query("update Account set email = ?2 where id = ?1")
  void rename(long id, String email);
}
