# A model of rents in production. month.py fills its database, and docs/guides/year.md tells the story.
data:
  connection_env: RENTS_DATABASE
  query: >-
    select id, area, distance, floor, rent from flats join lettings using (id)
    where month = (select max(month) from flats) - 1 order by id
  id: id
response: rent
candidates:
  - {name: area and distance, formula: rent ~ area + distance}
  - {name: with the floor, formula: rent ~ area + distance + floor}
approval: required
report:
  title: Monthly rent of a flat
  base_url: http://127.0.0.1:8080
scoring:
  connection_env: RENTS_DATABASE
  query: select id, area, distance, floor from flats where month = (select max(month) from flats) order by id
  destination_env: RENTS_DATABASE
  table: scores
monitoring:
  connection_env: RENTS_DATABASE
  query: select id, rent from lettings
