# The built-in styles: under each style its themes, and under each theme phrases that describe it.
# A photo takes the style and the theme of the phrase that it is most like.
# After a change here, run sample_data/images/make_text_vectors.py.

other:
  other:
    - a bedroom
    - a living room
    - a hotel room
    - a kitchen
    - a bathroom
    - an office desk with a computer
    - furniture in a home
    - a screenshot of a phone app
    - a screenshot of a website
    - a screenshot of a chat
    - a screenshot of a travel website with text and pictures
    - a screenshot of a social media post
    - a receipt
    - a document with printed text
    - a ticket or a boarding pass
    - a handwritten note
    - a chart or a diagram
    - a map
    - a meme with a caption
    - a logo or an icon
    - a selfie
    - a portrait of a person
    - a close-up of a face
    - a group of people posing indoors
    - a man posing for the camera
    - a woman posing for the camera
    - a child
    - a baby
    - a pet cat
    - a pet dog
    - a household object
    - a product for sale
    - the dashboard of a car
    - a blank image
beach:
  beach:
    - a sandy beach
    - the sea
    - a rocky coast
    - waves on the shore
    - a sunset over the ocean
    - sea cliffs
    - boats on the sea
  island:
    - a tropical island with a turquoise lagoon
  diving:
    - a coral reef underwater
    - a scuba diver
    - tropical fish underwater
  surfing:
    - a surfer riding a wave
mountain:
  mountain:
    - mountains
    - a snowy mountain peak
    - a rocky mountain range
    - a mountain valley
    - a volcano
    - a mountain landscape
    - steep rocky crags
    - a lake below high mountains
  hiking:
    - hikers on a mountain trail
  skiing:
    - skiers on a ski slope
  polar:
    - a glacier
    - icebergs
  adventure:
    - rock climbing
    - paragliding
nature:
  nature:
    - a forest
    - trees
    - a path through the woods
    - a waterfall
    - a stream in a forest
    - a garden with flowers
    - a close-up of a flower
    - a river canyon
    - a cave
  rainforest:
    - a tropical rainforest
  lake:
    - a calm lake with wooded shores
  desert:
    - sand dunes in a desert
    - a dry desert with cactus and red rocks
  polar:
    - the northern lights
  countryside:
    - fields and farms in the countryside
    - rice terraces
  adventure:
    - white water rafting
  wellness:
    - bathing in a hot spring
    - a spa pool
    - a yoga retreat
wildlife:
  wildlife:
    - a wild animal in its habitat
    - animals on a safari
    - a wild bird
    - a whale or a dolphin
    - a monkey
    - an insect or a reptile
  polar:
    - penguins or a polar bear
city:
  city:
    - a city street
    - a city skyline
    - skyscrapers
    - buildings in a city
    - a narrow street in a town
    - the front of a building
    - traffic on a road
    - a city at night
    - the facade of an apartment building with balconies
    - old town houses
    - cars parked on a street
    - a doorway and windows on a street
    - an office building
    - a town square
  shopping:
    - a shop front
    - a bazaar with market stalls
    - a shopping mall
historic:
  historic:
    - ancient ruins
    - a castle
    - a royal palace with gardens
    - a famous historic monument
    - an ancient stone wall with towers
    - an ancient pyramid
    - a monumental statue
    - an archaeological site
    - ancient ruins in the mountains
    - an ancient tomb carved into rock
    - a giant statue on a hilltop
    - an ancient amphitheatre
  spiritual:
    - a temple
    - a cathedral
    - a mosque
    - a statue of Buddha
    - the inside of a church
art:
  art:
    - a painting in a museum
    - an art gallery
    - a sculpture in a museum
    - a street art mural
    - traditional handicrafts
entertainment:
  entertainment:
    - a concert on a stage
    - a nightclub
    - a carnival parade
    - fireworks
    - an amusement park
    - a match in a stadium
    - a casino
food:
  food:
    - a plate of food
    - street food
    - a meal in a restaurant
    - a dessert
    - a cup of coffee
    - fruit and vegetables at a market
  wine:
    - a vineyard
    - glasses of wine
