package dev.bloomery.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.springframework.data.domain.DomainEvents;

@Entity
class Account {
  record Saved(long id) {}

  @Id Long id;
  String email;
  String code;

  @ManyToOne(cascade = CascadeType.ALL)
  Account sponsor;

  Account() {}

  Account(long id, String email) {
    this.id = id;
    this.email = email;
  }

  @DomainEvents
  List<Saved> events() {
    return List.of(new Saved(id));
  }
}
